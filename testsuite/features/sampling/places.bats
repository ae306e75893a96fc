#!/usr/bin/env bats
# A sample falls where the time went, whoever records and however.
# Not sanitized: its time goes to statistics.

load ../../helpers
load ../stacks/deep

setup() {
	become_user
	cp "$BATS_TEST_DIRNAME"/*.py .
}

# splits EXPERIMENT ONE OTHER: ONE has the percentage of both that was printed as `share`.
# Unlike has_share, this counts the <Kernel> that is below a Python function.
splits() {
	local both=(-name short -filters "$(among "$2|$3")") samples
	samples=$(effective_samples "$1" "${both[@]}")
	has_proportion "$samples * $(share "$1" "$2" "${both[@]}") / 100" "$samples" "$(printed share)"
}

@test "system calls do not draw Python's samples" {
	local rate=()
	is_quiet || rate=(-p hi)
	for prefix in $(matrix as_user env confined); do
		AMONG='log|parse' enough_samples 100 "$prefix.er" \
			run -0 "$prefix" mx collect -q "${rate[@]}" -O "$prefix" /usr/bin/python3 chatty.py 0.6
		splits "$prefix.er" log parse
		! is_quiet || holds "$(quality "$prefix.er" margin) < 20"
	done
}

@test "nor do calls that invite the scheduler, on a busy machine" {
	compile spin.c
	for _ in $(seq "$(nproc)"); do
		./spin 60 3>&- &
		started $!
	done
	for prefix in $(matrix as_user confined); do
		enough_samples 50 "$prefix.er" "$prefix" mx collect -q -p 2 -O "$prefix" /usr/bin/python3 -c 'import sys, time
def ask(): return time.thread_time()
while ask() < float(sys.argv[1]): sum(range(20000))' 0.4
		has_time "$prefix.er" ask "<=0.02 * $(total "$prefix.er")" -name short
	done
}

@test "a call that fills a buffer on the stack keeps its Python frames" {
	needs_root
	chrt --fifo 1 true || skip "real-time threads are not allowed"
	enough_samples 50 filled.er mx collect -q -p hi -O filled /usr/bin/python3 -c 'import sys, time
end = float(sys.argv[1])
while time.process_time() < end: pass' 0.4
	has_share filled.er '<Truncated-stack>' '<=2'
}

@test "waking does not draw samples" {
	for prefix in $(matrix as_user env confined); do
		AMONG='first|second' enough_samples 50 "$prefix.er" \
			run -0 "$prefix" mx collect -q -p hi -O "$prefix" /usr/bin/python3 pulses.py 0.3
		splits "$prefix.er" first second
		! is_quiet || holds "$(unsampled_share "$prefix.er") < 10"
	done
}

@test "the clock does not beat against periodic work, whatever interval is asked for" {
	local case interval period seconds
	compile periodic.c
	for case in $(matrix hi:1000:0.6 on:10000:2 0.97:1000:1 0.25:250:0.5); do
		IFS=: read -r interval period seconds <<<"$case"
		run -0 mx collect -q -O periodic -p "$interval" ./periodic "$period" "$seconds"
		splits periodic.er early late
	done
}

# Every tick meets early(), which has a fifth of the time. Noticing that takes mx ten samples on a
# quiet machine, and more on a busy one.
@test "where perf is denied, work that no tick meets is labelled, and not given to other work" {
	local seconds looks
	compile periodic.c
	confined mx collect -o live ./periodic 1000 60 2>messages 3>&- &
	local job=$! program
	program=$(recorded_pid messages)
	started "$program"
	for seconds in 1 2 3 4 6 8 12 16 24; do
		eventually has_used "$program" "$seconds"
		! holds "$(or_zero share live.er early) < 50 && $(quality live.er samples) >= 10" 2>/dev/null || break
	done
	kill -KILL "$program"
	wait "$job" || true
	((seconds < 24)) || fail "early has $(share live.er early) %"
	holds "$(inclusive live.er '<Unsampled>') > 0"
	is_quiet || return 0
	run -0 confined mx collect -q -o whole ./periodic 1000 3
	looks="$(total whole.er) / 0.01"
	has_proportion "$looks * $(share whole.er early) / 100" "$looks" "<=$(printed share) + 10 / 3"
	has_proportion "$looks * $(share whole.er '<Unsampled>') / 100" "$looks" "<=100 - $(printed share)"
}

@test "a thread that starts threads or processes keeps its samples" {
	compile spawner.c
	for prefix in $(matrix as_user env); do
		for child in thread fork; do
			AMONG='between|alone' enough_samples 100 "$prefix.er" \
			run -0 "$prefix" mx collect -q -p hi -O "$prefix" ./spawner "$child" 0.2
			splits "$prefix.er" between alone
		done
	done
}

@test "a stack deeper than perf's copy is whole, also past a page that was never touched" {
	compile deep.c
	for case in $(matrix env:2:65536 {as_user,confined}:2:65536 {env,as_user,confined}:400:400); do
		IFS=: read -r prefix depth bytes <<<"$case"
		AMONG=main enough_samples 5 "$prefix.er" \
			"$prefix" mx collect -q -p hi -O "$prefix" ./deep "$depth" "$bytes" 0.3
		is_whole "$prefix.er" main "$prefix"
	done
}

@test "a real-time thread, which no reader can preempt, keeps its samples" {
	needs_root
	chrt --fifo 50 true || skip "real-time scheduling is not allowed"
	compile deep.c
	compile charged.c
	run -0 mx collect -q -o urgent ./charged chrt --fifo 50 ./deep 400 400 0.3
	within 5 "$(total urgent.er)" "$(printed cpu)"
	has_share urgent.er bottom '>=95'
	holds "$(unsampled_share urgent.er) < 20"
}

@test "the readers' turns are no waits of the program's" {
	as_user mx collect -q -w on -p hi -o waits /usr/bin/python3 -c 'sum(range(30_000_000))'
	! is_quiet || holds "$(metric waits.er i.waitcpu '<Total>' -metrics i.waitcpu) < 0.03 * $(total waits.er)"
	holds "$(or_zero metric waits.er i.waitother '<Total>' -metrics i.waitother) < 0.01"
}
