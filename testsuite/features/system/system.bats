#!/usr/bin/env bats
# mx collect --system. It always runs in a pid namespace, where it sees only the test's processes.
# shellcheck disable=SC2016 # the namespace's shell expands these
load ../../helpers
load ../display/common

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	compile spin.c
	cp spin elder
	cp spin stranger
	export PATH=$PWD:$PATH
}

needs_namespace() {
	needs_root
	unshare --pid --fork --mount-proc mx doctor | grep -q '^yes  Record the whole system' ||
		skip "pid namespaces, or perf on all processes, are not allowed here"
}

# isolated SCRIPT [ARGUMENT...]: all that it starts ends with it.
isolated() {
	timeout -s KILL 120 unshare --pid --fork --kill-child --mount-proc \
		bash -ec "$(declare -f eventually has_used cpu_time calculate fail); $1" bash "${@:2}"
}

# used NAME [EXPERIMENT]: the time of the processes whose names match.
used() {
	mx display -printmode json -limit 0 -processes "${2:-a.er}" 2>/dev/null |
		jq -e --arg name "^($1), " '[.rows[] | select(.name | test($name))["e.totalcpu"]] | add // empty' ||
		no_number "no process is $1"
}

@test "processes that ran before, come and go, or are outside all have their true time" {
	needs_namespace
	stranger 60 3>&- &
	started $!
	run -0 isolated '
		mkfifo gate
		elder 0.1 sh -c "echo >ready; read go <gate; exec elder 0.3" &
		eventually test -e ready
		mx collect -q -o a --system bash -c "
			echo >gate
			for i in {1..100}; do spin 0.003; done
			times >spent
			tail --pid=$! -s 0.02 -f /dev/null
			exit 7" || echo status $?'
	equal "$(printed status)" 7
	within 10 "$(used elder)" 0.3
	has_time a.er __libc_start_main '>=0.55'
	# A process is bash until it execs.
	within 15 "$(used 'spin|bash')" "$(tr 'ms\n' '   ' <spent | awk '{ print $2 + $4 + $6 + $8 }')"
	holds "$(inclusive a.er do_exit) > 0"
	holds "$(used '<Outside-namespace>') > 0.05"
	holds "$(inclusive a.er '<Outside-namespace>') == $(used '<Outside-namespace>')"
	holds "$(inclusive a.er '<mx>') == $(used '<mx>')"
	run ! used 'mx|stranger|swapper.*'
	run -1 grep -rl stranger a.er/processes
}

@test "alone it ends on Ctrl-C, and takes up processes that enter the namespace or change their user" {
	needs_namespace
	isolated 'exec mx collect -o a -w on -h page-faults,20 -F =spin --system 2>log' 3>&- &
	local job=$! recorder=$!
	started "$job"
	eventually grep -qs 'recording the whole system' log
	until [[ $(<"/proc/$recorder/comm") == mx ]]; do
		recorder=$(pgrep -P "$recorder")
	done
	install -o 65534 -m 4755 "$BATS_FILE_TMPDIR/spin" spin-as-other
	nsenter -t "$recorder" -p sh -c 'elder 0.05; spin 0.1; ./spin-as-other 0.1'
	kill -INT "$recorder"
	wait "$job"
	within 15 "$(total a.er)" 0.2
	has_share a.er spin '>=90'
	holds "$(metric a.er i.page_faults '<Total>' -metrics i.page_faults) > 0"
}

@test "only the program's own Python is stopped, unless with --intrusive" {
	local python
	needs_namespace
	python=$("$TOP/scripts/find-pythons" | tail -1) && [[ $python ]] || skip "no Python was found"
	run -0 isolated '
		"$1" -c "def bystander():
			while True: pass
bystander()" &
		eventually has_used $! 0.1
		grep ^voluntary /proc/$!/status >before
		mx collect -q -p hi -o a --system "$1" -c "import time
def own():
			while time.process_time() < 0.2: pass
own()"
		grep ^voluntary /proc/$!/status >after
		mx collect -q -p hi -o b --system --intrusive spin 0.2' "$python"
	contains "$output" 'native frames only; --intrusive'
	cmp before after
	has_time a.er 'own (<string>)' '>=0.12'
	absent a.er 'bystander (<string>)'
	holds "$(inclusive b.er 'bystander (<string>)') > 0"
}

@test "a JVM that ran before has Java frames, and is not changed" {
	local jdk
	needs_namespace
	jdk=$("$TOP/scripts/find-jdks" | head -1) && [[ $jdk ]] || skip "no JDK was found"
	"$jdk/bin/javac" -d . "$BATS_TEST_DIRNAME/Busy.java"
	isolated '
		"$1" -XX:-UsePerfData Busy >ready &
		eventually test -s ready
		java=$!
		mx collect -o a --system 2>log &
		eventually grep -qs "recording the whole system" log
		eventually has_used $java "$(calculate "$(cpu_time $java) + 0.4")"
		kill -TERM $!
		wait $!' "$jdk/bin/java"
	has_time a.er Busy.main ">=0.6 * $(used java)"
	contains "$(mx display -header a.er)" 'DebugNonSafepoints could not be set'
}

@test "an ordinary user is refused, and mx doctor says why" {
	needs_namespace
	(($(</proc/sys/kernel/perf_event_paranoid) > 0)) || skip "every user may watch all processes here"
	become_user
	run -125 isolated "$(declare -f as_user); as_user mx collect --system touch ran"
	contains "$output" 'takes root, CAP_PERFMON or kernel.perf_event_paranoid 0'
	[[ ! -e ran && ! -e test.1.er ]]
	run as_user mx doctor
	contains "$output" 'no   Record the whole system'
}

@test "options that contradict it are refused" {
	local options
	for options in '-P 1' '--capture ptrace' '-p off' '-F off' --wait-all '-J -Xint' '--api export'; do
		# shellcheck disable=SC2086
		run -125 mx collect -n --system $options
	done
	run -125 mx collect -n --intrusive true
	run -0 mx collect -n --system -y USR1
	contains "$output" 'would record the whole system'
}
