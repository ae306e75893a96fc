#!/usr/bin/env bats
# mx collect -w on.

load ../../helpers

# waited FUNCTION EVENT...: its inclusive time in those, in the threads $THREADS of waits.er.
waited() {
	mx display -printmode json -thread_select "${THREADS:-all}" -name short \
		-metrics "$(IFS=: && set -- "${@:2}" && echo "${*/#/i.}")" -functions waits.er |
		jq --arg name "$1" '[.rows[] | select(.name == $name) | del(.name)[]] | add // 0'
}

# Its first thread's life is the experiment's, but for the moment that mx takes to see its end.
is_accounted_for() {
	local sum
	sum=$(THREADS=1 waited '<Total>' totalcpu wait{lock,io,sleep,cpu,other})
	holds "$sum > $(printed life) * 0.98"
	holds "$sum < $(mx display -printmode json -overview waits.er | jq '.rows[0].duration') * 1.02"
}

# has_waits PERCENT [PREFIX]: each is as long as was printed, and but for want of a CPU has its cause.
has_waits() {
	local pair function
	for pair in sleeping:waitsleep locking:waitlock reading:waitio; do
		function=${2:-}${pair%:*}
		within "$1" "$(waited "$function" "${pair#*:}" waitcpu totalcpu)" "$(printed "${pair%:*}")"
		holds "$(waited "$function" "${pair#*:}") > $(printed "${pair%:*}") / 2"
	done
}

@test "an ordinary user gets each wait of a C program, and CPU and waits make up a thread's life" {
	become_user
	for flag in -fomit-frame-pointer -fno-omit-frame-pointer; do
		compile waiting.c "$flag"
		run -0 as_user mx collect -q -w on -O waits ./waiting
		has_waits 5
		is_accounted_for
	done
}

@test "waits too short to be seen each time add up, and are shared out by those that were" {
	compile waiting.c
	run -0 mx collect -q -w on -O waits ./waiting 400
	for pair in sleeping:waitsleep locking:waitlock reading:waitio; do
		holds "$(waited "${pair%:*}" "${pair#*:}") > 0.2"
		holds "$(waited "${pair%:*}" "${pair#*:}") < 1.4 * $(printed "${pair%:*}")"
	done
	is_accounted_for
}

@test "the moment of a switch is not both CPU time and a wait" {
	compile waiting.c
	run -0 mx collect -q -w on -O waits ./waiting 10000
	is_accounted_for
}

@test "Java's sleeps, monitors and pipes are told apart" {
	local jdks jdk
	jdks=$("$TOP/scripts/find-jdks") || skip "no JDK was found"
	"${jdks%%$'\n'*}/bin/javac" -d . "$BATS_TEST_DIRNAME/Waiting.java"
	for jdk in "${jdks%%$'\n'*}" "${jdks##*$'\n'}"; do
		run -0 mx collect -q -w on -O waits "$jdk/bin/java" Waiting
		has_waits 5 Waiting.
	done
}

@test "so are Python's" {
	local pythons python
	pythons=$("$TOP/scripts/find-pythons") || skip "no Python was found"
	for python in "${pythons%%$'\n'*}" "${pythons##*$'\n'}"; do
		run -0 mx collect -q -w on -O waits "$python" "$BATS_TEST_DIRNAME/waiting.py"
		has_waits 5
	done
}

@test "an attach finds a thread that was waiting already, and does not wake it" {
	sleep 60 3>&- &
	local sleeper=$! before
	started "$sleeper"
	eventually grep -q nanosleep "/proc/$sleeper/wchan"
	before=$(grep ctxt "/proc/$sleeper/status")
	mx collect -q -w on -t 0.5 -O waits -P "$sleeper"
	holds "$(waited '<Total>' waitsleep) > 0.4 && $(waited '<Truncated-stack>' waitsleep) == 0"
	[[ $(grep ctxt "/proc/$sleeper/status") == "$before" ]]
}

@test "a long wait is spread over its time, and only the window counts" {
	mx collect -q -w on -t 0.3-1.3 -O waits sleep 1.5
	near "$(waited '<Total>' waitsleep)" 1 0.1
	near "$(metric waits.er i.waitsleep '<Total>' -metrics i.waitsleep -time_select 0.5s-1s)" 0.5 0.1
}

@test "a bad value, or no perf, is refused" {
	run -125 mx collect -w maybe true
	contains "$output" "expected on or off"
	become_user
	run -125 confined mx collect -w on touch ran
	contains "$output" "-w needs perf_event_open"
	[[ ! -e ran ]]
}
