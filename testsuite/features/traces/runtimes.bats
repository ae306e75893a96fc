#!/usr/bin/env bats
# The locks of Java and Python.

load ../../helpers
load traced

# waited SECTION LOCK FRAME: the time in the stacks of LOCK that have a frame that starts so, or null.
waited() {
	query "[.$1[] | select(.name | startswith(\"$2\")) | select(any(.stack[]; startswith(\"$3\"))).time] | add" \
		-locks test.1.er
}

@test "a Java monitor and a ReentrantLock are contention, and a latch is not" {
	local jdks held
	jdks=$("$TOP/scripts/find-jdks") || skip "no JDK was found"
	"${jdks%%$'\n'*}/bin/javac" -d . "$BATS_TEST_DIRNAME/Contend.java" \
		"$TOP"/{testsuite/features/java/Workload,collect/api/java/mx/Mx}.java
	run -0 mx collect -q -a off -w on "${jdks##*$'\n'}/bin/java" Contend
	held=$(printed held)
	holds "$(waited stacks 'Java monitor' Contend.enterMonitor) > 0.9 * $held"
	holds "$(waited stacks 'Java lock' Contend.takeLock) > 0.9 * $held"
	holds "$(waited signal_stacks 'Java park' Contend.idle) > 0.9 * $held"
	[[ $(query '[.stacks[].stack[] | select(startswith("Contend.idle"))]' -locks test.1.er) == '[]' ]]
}

@test "Python threads contend for the GIL and a Lock, and a join is no contention" {
	local pythons
	pythons=$("$TOP/scripts/find-pythons") || skip "no Python was found"
	mx collect -q -s on "${pythons%%$'\n'*}" "$BATS_TEST_DIRNAME/fight.py"
	# One waits at least while the other uses its 0.2 s.
	holds "$(waited stacks GIL 'compute (fight.py)') > 0.15"
	holds "$(waited stacks 'Python lock' take_turn) > 0.05"
	holds "$(waited signal_stacks 'Python wait' '<module>') > 0.3"
	[[ $(query '[(.stacks | map(select(.name == "GIL"))[0].stack[0][:7]), (.signals[].kind | select(. == "semaphore"))]' \
		-locks test.1.er) == '["compute"]' ]]
}

@test "idle Python pools wait for a signal" {
	local pythons
	pythons=$("$TOP/scripts/find-pythons") || skip "no Python was found"
	for python in $(matrix "${pythons##*$'\n'}" "${pythons%%$'\n'*}"); do
		mx collect -q -O test.1.er -w on "$python" "$BATS_TEST_DIRNAME/idle.py"
		holds "$(waited signal_stacks 'Python wait' '_worker (thread.py)') > 0.3"
		holds "$(waited signal_stacks 'Python wait' 'worker (pool.py)') > 0.3"
		[[ $(waited stacks 'Python lock' 'SimpleQueue.get') == null ]]
	done
}
