#!/usr/bin/env bats
# An ordinary user records where perf_event_open is denied.
# Runs alone: under load there are few samples, which the truth tests hold to their stated margin.

load ../../helpers

setup() {
	become_user
}

# stacks_of EXPERIMENT FUNCTION: the distinct ways in which it was called.
stacks_of() {
	folded "$1" -name short | sed -En "s/^(.*;$2)[; ].*/\1/p" | sort --unique
}

@test "ptrace takes over, one line says so, and split has its shares and perf's stacks" {
	compile split.c
	run -0 confined mx collect -o denied ./split 2 1
	[[ $(grep -c 'perf_event_open is denied' <<<"$output") == 1 ]]
	within 5 "$(total denied.er)" "$(printed cpu)"
	near "$(sampled_share denied.er sixty)" 60 4
	near "$(sampled_share denied.er thirty)" 30 4
	near "$(sampled_share denied.er ten)" 10 4
	holds "$(or_zero share denied.er '<Unsampled>') < 10"
	holds "$(total denied.er -thread_select /worker-1/) > 0.9"
	run -0 mx display -header denied.er
	contains "$output" ptrace
	contains "$output" 10000
	as_user mx collect -q -o allowed ./split 2 0.1
	for function in sixty thirty ten; do
		[[ $(stacks_of denied.er $function) == "$(stacks_of allowed.er $function)" ]]
	done
}

@test "Java has its total and perf's stacks" {
	local jdk
	jdk=$("$TOP/scripts/find-jdks" | tail -n 1) || skip "no JDK was found"
	"$jdk/bin/javac" -d . "$WORKLOADS/MxV.java"
	run -0 confined mx collect -q -o denied time -f 'cpu %U+%S' "$jdk/bin/java" MxV
	within 5 "$(total denied.er)" "$(printed cpu)"
	holds "$(or_zero share denied.er '<Truncated-stack>') < 5"
	as_user mx collect -q -o allowed "$jdk/bin/java" MxV
	[[ $(stacks_of denied.er MxV.oneCell) == MxV.main* ]]
	[[ $(stacks_of denied.er MxV.oneCell | grep -v Truncated) == "$(stacks_of allowed.er MxV.oneCell | grep -v Truncated)" ]]
}

@test "so has Python" {
	cp "$WORKLOADS/mixed.py" .
	run -0 confined mx collect -q -o denied time -f 'cpu %U+%S' /usr/bin/python3 mixed.py
	within 5 "$(total denied.er)" "$(printed cpu)"
	near "$(share denied.er pure -name short)" 50 5
	near "$(share denied.er native -name short)" 50 5
	[[ $(stacks_of denied.er deflate) == '<module>;main;native;deflate' ]]
}

@test "a deep stack is whole" {
	compile deep.c
	confined mx collect -q -o deep ./deep 1000 200
	holds "$(sampled_share deep.er main) > 98"
}

@test "threads and processes that are too short to be seen still count" {
	compile split.c
	run -0 confined mx collect -q -o threads ./split 1000 0.0005
	within 5 "$(total threads.er)" "$(printed cpu)"
	# shellcheck disable=SC2016
	run -0 confined mx collect -q -o processes time -f 'cpu %U+%S' \
		sh -c 'for i in $(seq 500); do ./split 1 0.0005; done >/dev/null'
	within 5 "$(total processes.er)" "$(printed cpu)"
	contains "$(quality processes.er unsampled_remedy)" "needs perf"
	lacks "$(quality processes.er unsampled_remedy)" "shorter -p"
}

@test "children, execs and orphans are followed" {
	compile spin.c
	cp spin orphan
	confined mx collect -q -p hi --wait-all -o tree sh -c '(./orphan 1.6 &); ./spin 0.4; exec ./spin 0.4'
	within 5 "$(total tree.er)" 2.4
	within 10 "$(inclusive tree.er spin)" 2.4
	run -0 mx display -processes tree.er
	contains "$output" orphan
}

@test "a thread that runs in short bursts is sampled where it runs, not where it wakes" {
	compile bursts.c
	run -0 confined mx collect -q -p hi -o bursts ./bursts
	within 5 "$(total bursts.er)" "$(printed cpu)"
	holds "$(sampled_share bursts.er clock_nanosleep) < 15"
	within 20 "$(inclusive bursts.er late)" 0.2
}

@test "an attach records only its window" {
	compile spin.c
	as_user sh -c 'echo $$ >pid; exec ./spin 60' 3>&- &
	eventually test -s pid
	started "$(<pid)"
	eventually has_used "$(<pid)" 0.5
	confined mx collect -q -t 0.4 -o attached -P "$(<pid)"
	holds "$(total attached.er) < 0.45 && $(share attached.er spin) > 80"
}

@test "an attach counts the children that it never saw, and only those of its time" {
	compile spin.c
	# shellcheck disable=SC2016
	as_user sh -c './spin 0.3; echo $$ >pid; until [ -s messages ]; do sleep 0.05; done; sleep 0.1
		for i in $(seq 300); do ./spin 0.001; done; sleep 0.3; times >used' 3>&- &
	eventually test -s pid
	confined mx collect -o attached -P "$(<pid)" 2>messages
	within 15 "$(total attached.er)" "$(tr -s 'ms \n' '++++' <used)-0.3"
}

@test "an adopted orphan is reaped, also after the recording has ended" {
	# shellcheck disable=SC2016
	confined timeout 60 mx collect -q -t 0.1 sh -c '(sleep 60 & echo $! >pid); sleep 0.5
		kill "$(cat pid)"; while kill -0 "$(cat pid)"; do sleep 0.02; done'
}

@test "where the capture that is asked for is denied, mx says so and runs nothing" {
	needs_plain_build "the check for leaks needs ptrace"
	run -125 confined mx collect --capture perf touch ran
	contains "$output" "perf_event_open is denied; \`mx doctor\`"
	run -125 confined -p mx collect touch ran
	contains "$output" "perf_event_open is denied, and the system call ptrace is denied"
	run -125 mx collect --capture strace touch ran
	contains "$output" "--capture 'strace': expected auto, perf or ptrace"
	[[ ! -e ran && ! -e test.1.er ]]
}

@test "mx doctor says what is denied and how to allow it" {
	needs_plain_build "the check for leaks needs ptrace"
	run -0 as_user mx doctor
	contains "$output" "yes  Native frames"
	contains "$output" "no   Attach to other users' processes"
	run -0 confined mx doctor
	contains "$output" "no   Sample by perf"
	contains "$output" "--cap-add PERFMON"
	contains "$output" "yes  Python frames"
	run -1 confined -p mx doctor
	contains "$output" "A seccomp filter denies ptrace"
	run -2 mx doctor surplus
}
