#!/usr/bin/env bats
# An ordinary user records where perf_event_open is denied.
# Not sanitized: the check for leaks needs ptrace.
# shellcheck disable=SC2317 # enough_samples calls each test's record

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
	enough_samples "$(is_quiet && echo 300 || echo 30)" denied.er run -0 confined mx collect -O denied ./split 2 0.05 12
	[[ $(grep -c 'perf_event_open is denied' <<<"$output") == 1 ]]
	within 5 "$(total denied.er)" "$(printed cpu)"
	has_share denied.er sixty 60
	if is_quiet; then
		has_share denied.er thirty 30
		has_share denied.er ten 10
		holds "$(unsampled_share denied.er) < 10"
	fi
	within 10 "$(total denied.er -thread_select /worker-1/)" "$(printed cpu) / 2"
	run -0 mx display -header denied.er
	contains "$output" ptrace
	contains "$output" 10000
	as_user mx collect -q -o allowed ./split 1 0.3
	diff <(stacks_of denied.er sixty) <(stacks_of allowed.er sixty)
	run -1 grep -vxFf <(stacks_of allowed.er '(sixty|thirty|ten)') <(stacks_of denied.er '(sixty|thirty|ten)')
}

@test "a thread has its own time and name, however few its samples" {
	compile split.c
	run -0 confined mx collect -q -p 100 -O denied ./split 2 0.1 12
	# At most the time since the last reading of their clocks, a tenth of a second, is in doubt.
	within 9 "$(total denied.er -thread_select /worker-0/)" 1.2
	within 9 "$(total denied.er -thread_select /worker-1/)" 1.2
}

@test "Java has its total and perf's stacks" {
	local jdk
	jdk=$("$TOP/scripts/find-jdks" | tail -n 1)
	[[ $jdk ]] || skip "no JDK was found"
	"$jdk/bin/javac" -d . "$WORKLOADS/MxV.java"
	compile charged.c
	record() { run -0 confined mx collect -q -p hi -O denied ./charged "$jdk/bin/java" MxV 2000 "$1" 0; }
	AMONG='.*oneCell.*' enough_samples 10 denied.er record 100
	within 5 "$(total denied.er)" "$(printed cpu)"
	has_share denied.er '<Truncated-stack>' '<=3'
	as_user mx collect -q -o allowed "$jdk/bin/java" MxV 2000 30 0
	[[ $(stacks_of denied.er MxV.oneCell | grep -v Truncated) == 'MxV.main;MxV.multiply;MxV.oneCell' ]]
	[[ $(stacks_of allowed.er MxV.oneCell | grep -v Truncated) == 'MxV.main;MxV.multiply;MxV.oneCell' ]]
}

@test "so has Python" {
	cp "$WORKLOADS/mixed.py" .
	compile charged.c
	AMONG=deflate enough_samples 20 denied.er \
		run -0 confined mx collect -q -p hi -O denied ./charged /usr/bin/python3 mixed.py 0.4
	within 5 "$(total denied.er)" "$(printed cpu)"
	has_share denied.er pure 50 -name short -filters "$(among 'pure|native')"
	[[ $(stacks_of denied.er deflate) == '<module>;main;native;deflate' ]]
}

@test "a deep stack is whole" {
	compile deep.c
	enough_samples 5 deep.er confined mx collect -q -p hi -O deep ./deep 1000 200 0.4
	has_share deep.er main '>=99'
}

@test "threads and processes that are too short to be seen still count" {
	compile split.c
	compile charged.c
	run -0 confined mx collect -q -o threads ./split 600 0.0005
	within 5 "$(total threads.er)" "$(printed cpu)"
	# shellcheck disable=SC2016
	run -0 confined mx collect -q -o processes ./charged \
		sh -c 'for i in $(seq 300); do ./split 1 0.0005; done >/dev/null'
	within 5 "$(total processes.er)" "$(printed cpu)"
	contains "$(quality processes.er unsampled_remedy)" "needs perf"
	lacks "$(quality processes.er unsampled_remedy)" "shorter -p"
}

@test "children, execs and orphans are followed" {
	compile spin.c
	cp spin orphan
	record() {
		seconds=$1
		confined mx collect -q -p hi --wait-all -O tree sh -c "(./orphan $1 ./orphan $1 &); ./spin $1; exec ./spin $1"
	}
	enough_samples 5 tree.er record 0.25
	within 5 "$(total tree.er)" "4 * $seconds"
	has_share tree.er spin '>=97'
	! is_quiet || holds "$(unsampled_share tree.er) < 10"
	run -0 mx display -processes tree.er
	contains "$output" orphan
}

@test "orphans have all their time, and a child from before mx has none" {
	compile spin.c
	mkfifo -m 666 ended
	# shellcheck disable=SC2016
	confined sh -c './spin 0.3 tee ended & SPUN=spun exec mx collect -q --wait-all -O orphans sh -c "$0"' \
		'cat ended; for i in 1 2 3 4 5 6; do (./spin 0.03 &); sleep 0.04; done'
	local spun
	spun=$(paste -sd+ spun)
	holds "$(total orphans.er) >= 0.98 * ($spun) && $(total orphans.er) < 1.8 * ($spun)"
}

@test "a thread that runs in short bursts is sampled where it runs, not where it wakes" {
	compile bursts.c
	AMONG=late enough_samples 6 bursts.er run -0 confined mx collect -q -p hi -O bursts ./bursts 0.2
	within 5 "$(total bursts.er)" "$(printed cpu)"
	has_share bursts.er usleep '<=5'
	! is_quiet || has_time bursts.er late 0.2
}

@test "an attach records only its window" {
	compile spin.c
	as_user sh -c 'echo $$ >pid; exec ./spin 60' 3>&- &
	eventually test -s pid
	started "$(<pid)"
	eventually has_used "$(<pid)" 0.2
	record() {
		before=$(cpu_time "$(<pid)")
		attach confined "$(<pid)" "$1" -p hi -O attached
		after=$(cpu_time "$(<pid)")
	}
	enough_samples 5 attached.er record 0.3
	holds "$(total attached.er) > 0.25 && $(total attached.er) < $after - $before + 0.02"
	has_share attached.er spin '>=97'
}

@test "an attach counts the children that it never saw, and only those of its time" {
	compile spin.c
	mkfifo -m 666 gate
	# shellcheck disable=SC2016
	as_user bash -c './spin 0.2; times >before; echo $$ >pid; read <gate
		for i in {1..300}; do ./spin 0.001; done; times >after; read <gate' 3>&- &
	eventually test -s pid
	started "$(<pid)"
	# shellcheck disable=SC2016
	confined sh -c 'echo $$ >recorder; exec mx collect -o attached -P "$0"' "$(<pid)" 2>messages 3>&- &
	local job=$!
	recorded_pid messages
	echo >gate
	eventually test -s after
	kill -TERM "$(<recorder)"
	wait "$job"
	within 15 "$(total attached.er)" "$(tr -s 'ms \n' '++++' <after)0 - ($(tr -s 'ms \n' '++++' <before)0)"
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
