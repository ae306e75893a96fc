#!/usr/bin/env bats
# A sample falls where the time went, whoever records and however.
# Runs alone: work that follows the wall clock has its shares only if it has a CPU.

load ../../helpers

setup() {
	become_user
	cp "$BATS_TEST_DIRNAME"/*.py .
}

# splits EXPERIMENT ONE OTHER PERCENT: ONE has that much of both, to within five standard errors.
splits() {
	local one other
	one=$(inclusive "$1" "$2" -name short) other=$(inclusive "$1" "$3" -name short)
	near "100 * $one / ($one + $other)" "$4" \
		"5 * sqrt($4 * (100 - $4) / ($(quality "$1" samples) * ($one + $other) / $(total "$1")))"
}

@test "system calls do not draw Python's samples" {
	for prefix in env as_user confined; do
		run -0 "$prefix" mx collect -q -o "$prefix" /usr/bin/python3 chatty.py
		splits "$prefix.er" log parse "$(printed share)"
		holds "$(quality "$prefix.er" margin) < 20"
	done
}

@test "nor do calls that invite the scheduler, on a busy machine" {
	compile spin.c
	for _ in $(seq "$(nproc)"); do
		./spin 60 3>&- &
		started $!
	done
	for prefix in as_user confined; do
		"$prefix" mx collect -q -p 3 -o "$prefix" /usr/bin/python3 -c 'import time
def ask(): return time.thread_time()
while ask() < 1.5: sum(range(20000))'
		holds "$(or_zero share "$prefix.er" ask -name short) < 6"
	done
}

@test "a call that fills a buffer on the stack keeps its Python frames" {
	needs_root
	chrt --fifo 1 true || skip "real-time threads are not allowed"
	mx collect -q -o filled /usr/bin/python3 -c 'import time
while time.process_time() < 1: pass'
	holds "$(or_zero share filled.er '<Truncated-stack>') < 5"
}

@test "waking does not draw samples" {
	for prefix in env as_user confined; do
		"$prefix" mx collect -q -p 2 -o "$prefix" /usr/bin/python3 pulses.py
		splits "$prefix.er" first second 50
		holds "$(or_zero share "$prefix.er" '<Unsampled>') < 10"
	done
}

@test "the clock does not beat against periodic work, whatever interval is asked for" {
	compile periodic.c
	for case in 'hi 1000' 'on 10000' '0.97 1000' '0.25 250'; do
		mx collect -q -O periodic -p "${case% *}" ./periodic "${case#* }"
		has_share periodic.er early 20
	done
}

@test "where perf is denied, work that no tick meets is labelled, and not given to other work" {
	local part error
	compile periodic.c
	confined mx collect -q -o periodic ./periodic 1000
	# At one look in 10 ms, five standard errors.
	error="5 * sqrt(20 * 80 / ($(total periodic.er) / 0.01))"
	for part in early:20 late:80; do
		holds "$(share periodic.er "${part%:*}") < ${part#*:} + $error"
	done
	holds "$(or_zero share periodic.er '<Unsampled>') < 80 + $error"
}

@test "a thread that starts threads or processes keeps its samples" {
	compile spawner.c
	for prefix in env as_user; do
		for child in thread fork; do
			run -0 "$prefix" mx collect -q -p hi -o "$prefix-$child" ./spawner "$child"
			splits "$prefix-$child.er" between alone \
				"$(awk "BEGIN { print 100 / (1 + $(printed alone) / $(printed between)) }")"
		done
	done
}

@test "a stack deeper than perf's copy is whole, also past a page that was never touched" {
	compile deep.c
	for prefix in env as_user confined; do
		for shape in '400 400' '2 65536'; do
			# shellcheck disable=SC2086
			"$prefix" mx collect -q -O "$prefix" ./deep $shape
			holds "$(sampled_share "$prefix.er" main) >= 97"
		done
	done
}

@test "a real-time thread, which no reader can preempt, keeps its samples" {
	needs_root
	chrt --fifo 50 true || skip "real-time scheduling is not allowed"
	compile deep.c
	mx collect -q -o urgent chrt --fifo 50 ./deep 400 400
	within 5 "$(total urgent.er)" 1
	holds "$(share urgent.er bottom) > 80"
}

@test "the readers' turns are no waits of the program's" {
	as_user mx collect -q -w on -p hi -o waits /usr/bin/python3 -c 'sum(range(60_000_000))'
	holds "$(metric waits.er i.waitcpu '<Total>') < 0.03 * $(total waits.er)"
	holds "$(metric waits.er i.waitother '<Total>') < 0.01"
}
