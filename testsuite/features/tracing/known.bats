#!/usr/bin/env bats
# mx collect -s, -H and -i, on a program whose numbers are known.

load ../../helpers
load tracing

setup_file() {
	cd "$BATS_FILE_TMPDIR" && compile known.c -D_FORTIFY_SOURCE=2 -I"$TOP/collect/api"
}

are_exact() {
	run -0 "$@" mx collect -q -O traced "${ALL[@]}" ./known all
	lacks "${output/warning: to keep up/}" warning

	has_heap hand_around 80000 1920000 0 0
	has_heap in_thread 80040 1924000 40 4000
	has_heap use_family 9 1700 1 300
	has_heap in_child 3 3000 3 3000
	has_heap before_exec 2 100 2 100
	has_heap after_exec 5 55 5 55
	has_heap descend 1 7 1 7
	equal "$(traced reach_peak heappeakbytes) $(traced in_thread heappeakbytes)" '50000000 4000'
	equal "$(or_zero traced '<Truncated-stack>' heapalloccnt ioothercnt syncn)" '0 0 0'

	has_io write_plain 0 0 404 6000 8 0
	has_io read_plain 2 150 0 0 2 0
	equal "$(traced use_stdio io{read,write}bytes ioothercnt)" '10000 10000 4'
	has_io copy 1 123 1 123 2 0
	has_io make_errors 0 0 0 0 0 2

	equal "$(traced contend syncn) $(traced use_locks syncn)" '12 1'
	holds "$(traced use_locks sync) > 0"
}

@test "allocations, leaks, bytes and waits are exact across threads, fork, exec and a kill" {
	cp "$BATS_FILE_TMPDIR/known" .
	are_exact
	contains "$(rows -ioactivity traced.er)" "$PWD/missing"
	for file in plain:273:6000 stream:10000:10000 copy:0:123; do
		equal "${file%%:*}:$(mx display -printmode json -ioactivity traced.er | jq -r --arg name "$PWD/${file%%:*}" \
			'.rows[] | select(.name == $name) | "\(."e.ioreadbytes"):\(."e.iowritebytes")"')" "$file"
	done
	for kind in mutex rwlock condition semaphore; do
		mx display -locks traced.er | grep "^$kind $kind: "
	done
	# Its 80,000 allocations are added up.
	holds "$(cat traced.er/processes/1/threads/* | wc -c) < 50000"
}

@test "the same for an ordinary user, whose mx is a lone copy" {
	become_user
	cp "$BATS_FILE_TMPDIR/known" .
	are_exact as_user
}

@test "-s takes a threshold, or all calls" {
	run -0 mx collect -q -O traced -s ALL,n "$BATS_FILE_TMPDIR/known" all
	equal "$(traced lock_freely syncn)" 100
	run -0 mx display -locks traced.er
	lacks "$output" libunwind
	run -0 mx collect -q -O traced -s 600s "$BATS_FILE_TMPDIR/known" all
	equal "$(traced '<Total>' syncn)" 0
	contains "$(mx display -metric_list traced.er)" waitlock
}

@test "a pause hides calls, but a block that is freed in it is no leak" {
	run -0 mx collect -q -O traced "${ALL[@]}" "$BATS_FILE_TMPDIR/known" pause
	has_heap pause_between 2 4477 1 33
	has_io pause_between 0 0 0 0 0 2
	run -0 mx collect -q -O traced -t 600-700 "${ALL[@]}" "$BATS_FILE_TMPDIR/known" once
	has_heap '<Total>' 0 0 0 0
}

@test "without perf, the calls of a program that lasts are still exact" {
	compile deny.c
	run -0 ./deny mx collect -q -O traced "${ALL[@]}" "$BATS_FILE_TMPDIR/known" pause
	has_heap pause_between 2 4477 1 33
}

@test "a stopped mx does not hold the program up, and says how much it missed" {
	mkfifo go
	mx collect -O traced -H on "$BATS_FILE_TMPDIR/known" flood <go >out 2>said 3>&- &
	started $!
	exec 8>go
	recorded_pid said
	eventually test -e traced.er/processes/1/process.json
	kill -STOP $!
	echo >&8
	eventually grep -q 'done' out
	kill -CONT $!
	wait $!
	missing=$(sed -En 's/.* ([0-9]+) traced calls are missing.*/\1/p' said)
	near "$missing + 2 * $(traced "<Total>" heapalloccnt)" 10000000 5
	contains "$(mx display -header traced.er 2>&1)" 'could not keep up'
	# It frees all that it allocates, though mx did not hear of it.
	equal "$(traced flood heapalloccnt heapleakcnt | cut -d ' ' -f 2)" 0
}
