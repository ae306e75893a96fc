#!/usr/bin/env bats
# A program can't tell that ptrace stops it.
# Not sanitized: the check for leaks needs ptrace.

load ../../helpers

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	compile races.c
	compile spin.c
}

# wins RACE FUNCTION: without perf telling of threads, and with. Each sample is a stop.
wins() {
	become_user
	cp "$BATS_FILE_TMPDIR/races" .
	for user in $(matrix confined as_user); do
		AMONG=$2 enough_samples 3 race.er runs_well "$user" "$1" "$(matrix 0.4 1 | tail -n 1)"
	done
}

# runs_well PREFIX RACE SECONDS
runs_well() {
	run -0 "$1" mx collect -q --capture ptrace -p 0.1 -O race ./races "$2" "$3"
	[[ ${lines[0]} == ok ]] || fail "$output"
}

@test "waits that the kernel would not restart do not fail" {
	wins waits work
}

@test "blocking writes are not cut short" {
	wins writes main
}

@test "nor are reads of zeros and random bytes, or copies" {
	wins reads main
}

@test "signals arrive once, with their data, and still interrupt" {
	wins signals main
}

@test "the children of fork and vfork return their statuses" {
	wins children work
}

@test "a parent sees each stop and continuation of its child" {
	wins jobs spin
}

@test "a thread execs while others are being stopped" {
	wins execs work
}

@test "a process outlives its first thread" {
	wins headless outlive
}

@test "a process that has a debugger is left to it, with a warning and its time" {
	# The warning takes three ticks that meet the process, and a busy machine has few.
	for seconds in 0.3 1.2 5 20; do
		run -0 mx collect -q --capture ptrace -p hi -O debugged "$BATS_FILE_TMPDIR/races" debugged "$seconds"
		within 10 "$(total debugged.er)" "$seconds"
		[[ $output != *"mx could not trace races"* ]] || return 0
	done
	fail "no warning in: $output"
}

is_free() {
	grep -q '^TracerPid:\s0$' "/proc/$1/status" && has_state "$1" R
}

@test "whenever mx is killed, interrupted or stopped, the program runs on" {
	"$BATS_FILE_TMPDIR/spin" 60 3>&- &
	local program=$! recorder signal
	started "$program"
	for signal in KILL KILL KILL KILL KILL KILL TERM TERM TSTP TSTP; do
		rm -f messages
		perl -e 'setpgrp; exec @ARGV' mx collect --capture ptrace -p 0.05 -O cut -P "$program" 2>messages 3>&- &
		recorder=$!
		started "$recorder"
		eventually test -s messages
		sleep "0.0$((RANDOM % 5 + 1))"
		kill "-$signal" "$recorder"
		[[ $signal != TSTP ]] || eventually has_state "$recorder" T
		[[ $signal == TSTP ]] || wait "$recorder" || true
		eventually is_free "$program"
		[[ $signal != TSTP ]] || { kill -KILL "$recorder" && ! wait "$recorder"; }
	done
}
