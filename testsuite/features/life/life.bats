#!/usr/bin/env bats
# However a recording ends, the status passes on and what was written opens.

load ../../helpers

# record_for SECONDS: starts a long recording, and sets $recorder and $program once it has that much.
record_for() {
	compile spin.c
	mx collect -o cut ./spin 60 2>messages 3>&- &
	recorder=$!
	program=$(recorded_pid messages)
	started "$recorder" "$program"
	eventually has_used "$program" "$1"
}

@test "the exit status passes on" {
	run -3 mx collect -o three sh -c 'exit 3'
	run -0 mx display -header three.er
	contains "$output" "status 3"
}

@test "a fatal signal passes on as a signal" {
	ulimit -c 0
	# shellcheck disable=SC2016
	run -0 perl -e 'system @ARGV; print $? & 127' mx collect -q sh -c 'kill -ABRT $$'
	[[ $output == 6 ]]
}

@test "after SIGKILL of the program, all of it opens" {
	record_for 0.3
	kill -KILL "$program"
	local status=0
	wait "$recorder" || status=$?
	((status == 137))
	holds "$(total cut.er) >= 0.3"
	has_share cut.er spin '>=97'
}

@test "after SIGKILL of mx the program runs on, and all but the last second opens" {
	record_for 1.7
	kill -KILL "$recorder"
	eventually has_used "$program" "$(calculate "$(cpu_time "$program") + 0.05")"
	has_time cut.er spin '>=0.7'
	run -0 mx display -header cut.er
	contains "${output,,}" "warning"
}

@test "an experiment opens while it is written, and -O leaves it alone" {
	record_for 0.3
	is_readable() { holds "$(inclusive cut.er spin) > 0.1" 2>/dev/null; }
	eventually is_readable
	run -125 mx collect -O cut true
	contains "$output" "still being recorded"
}

@test "when the disk fills the program finishes, and the loss is stated" {
	unshare --map-root-user --mount true || skip "namespaces are not allowed"
	compile split.c
	mkdir small
	run -0 unshare --map-root-user --mount sh -c 'mount -t tmpfs -o size=100k none small &&
		mx collect -a off -o small/full ./split 60 0.04 && cp -r small/full.er .'
	contains "$output" "No space left on device"
	holds "$(printed cpu) > 2.3"
	run mx display -addpath . -functions full.er
	contains "$output" sixty
	contains "${output,,}" "warning"
}

@test "a limit on file size costs the archive, not the program" {
	compile spin.c
	run -0 bash -c 'ulimit -f 100 && mx collect -o limited ./spin 0.2'
	contains "$output" "cannot archive"
	has_share limited.er spin '>=97'
}

@test "a flipped bit or a cut costs one chunk, and the loss is stated" {
	compile spin.c
	mx collect -q -o whole ./spin 1.3
	local -A kept
	for damage in flip cut; do
		cp -r whole.er "$damage.er"
		local stream=("$damage".er/processes/1/threads/*.samples)
		if [[ $damage == cut ]]; then
			truncate -s -9 "${stream[0]}"
		else
			# shellcheck disable=SC2016
			perl -0777 -pi -e 'substr($_, 60, 1) ^= "\x10"' "${stream[0]}"
		fi
		run ! --separate-stderr mx display -printmode json -functions "$damage.er"
		kept[$damage]=$(jq '.rows[0]["i.totalcpu"]' <<<"$output")
		# shellcheck disable=SC2154
		contains "$stderr" "$damage.er"
	done
	# One lacks the first chunk and the other the last.
	holds "${kept[flip]} < $(total whole.er) && ${kept[cut]} <= $(total whole.er)"
	holds "${kept[flip]} + ${kept[cut]} >= 0.999 * $(total whole.er)"
}

@test "a program that can't be run gets env's status and leaves no experiment" {
	touch plain
	run -127 mx collect no-such-program
	contains "$output" "cannot run no-such-program: No such file"
	run -126 mx collect ./plain
	contains "$output" "Permission denied"
	[[ ! -e test.1.er ]]
}

@test "a library that is preloaded for the program keeps its descriptors in mx" {
	needs_plain_build "the sanitizer must be the first library"
	cc -shared -fPIC -o keeper.so -x c - <<-'END'
		#include <fcntl.h>
		__attribute__((constructor)) static void keep(void) { open("kept", O_CREAT | O_CLOEXEC, 0600); }
	END
	# shellcheck disable=SC2016
	LD_PRELOAD=$PWD/keeper.so run -0 mx collect -q sh -c 'readlink /proc/$PPID/fd/* || true' 7>inherited
	contains "$output" /kept
	lacks "$output" /inherited
}
