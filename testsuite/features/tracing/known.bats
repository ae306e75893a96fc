#!/usr/bin/env bats
# mx collect -s, -H and -i, on a program whose numbers are known.

load ../../helpers
load tracing

setup_file() {
	cd "$BATS_FILE_TMPDIR" && compile known.c -D_FORTIFY_SOURCE=2
}

are_exact() {
	run -0 "$@" mx collect -q -O traced "${ALL[@]}" ./known all
	lacks "$output" warning

	has_heap hand_around 80000 1920000 0 0
	has_heap in_thread 80040 1924000 40 4000
	has_heap use_family 9 1700 1 300
	has_heap in_child 3 3000 3 3000
	has_heap before_exec 2 100 2 100
	has_heap after_exec 5 55 5 55
	has_heap descend 1 7 1 7
	is "$(traced reach_peak heappeakbytes) $(traced in_thread heappeakbytes)" '50000000 4000'
	is "$(traced '<Truncated-stack>' heapalloccnt ioothercnt syncn)" '0 0 0'

	has_io write_plain 0 0 404 6000 8 0
	has_io read_plain 2 150 0 0 2 0
	is "$(traced use_stdio io{read,write}bytes ioothercnt)" '10000 10000 4'
	has_io copy 1 123 1 123 2 0
	has_io make_errors 0 0 0 0 0 2

	is "$(traced contend syncn) $(traced use_locks syncn)" '12 1'
	holds "$(traced use_locks sync) > 0"
}

@test "allocations, leaks, bytes and waits are exact across threads, fork, exec and a kill" {
	cp "$BATS_FILE_TMPDIR/known" .
	are_exact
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
	is "$(traced lock_freely syncn)" 100
	run -0 mx collect -q -O traced -s 600s "$BATS_FILE_TMPDIR/known" all
	is "$(traced '<Total>' syncn)" 0
	contains "$(mx display -metric_list traced.er)" waitlock
}

# Has the program take a step.
step() {
	echo >&8
	read -r -u 9
}

has_states() {
	(($(mx display -printmode json -header traced.er | grep -oi 'paused\|resumed' | wc -l) >= $1))
}

start_orders() {
	mkfifo orders answers
	"$@" "$BATS_FILE_TMPDIR/known" orders <orders >answers 2>said 3>&- &
	MX=$!
	started "$MX"
	exec 8>orders 9<answers
}

@test "a pause hides allocations, but a block that is freed in it is no leak" {
	start_orders mx collect -O traced -H on -y USR1,r
	step
	kill -USR1 "$MX"
	eventually has_states 1
	step
	exec 8>&-
	wait "$MX"
	has_heap follow_orders 2 4477 1 33
}

@test "without perf, the calls of a program that lasts are still exact" {
	compile deny.c
	start_orders ./deny mx collect -O traced "${ALL[@]}"
	step
	eventually has_heap follow_orders 2 4477 0 0 2>/dev/null
	step
	exec 8>&-
	wait "$MX"
	has_heap follow_orders 3 4510 2 66
	has_io follow_orders 3 2 2 2 0 0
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
	near "$missing + 2 * $(traced flood heapalloccnt)" 10000000 3
	contains "$(mx display -header traced.er 2>&1)" 'could not keep up'
}
