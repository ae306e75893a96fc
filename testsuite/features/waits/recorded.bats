#!/usr/bin/env bats
# mx collect -w on.

load ../../helpers

# waited FUNCTION EVENT...: its inclusive time in those, in the threads $THREADS of waits.er.
waited() {
	local names=("${@:2}") sum="own(\"i.$2\")" event
	for event in "${@:3}"; do
		sum+=" + of(\$name; \"i.$event\")"
	done
	from_functions "$sum" waits.er "$1" -thread_select "${THREADS:-all}" -name short \
		-metrics "$(IFS=: && echo "${names[*]/#/i.}")"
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
	for flag in $(matrix -fomit-frame-pointer -fno-omit-frame-pointer); do
		compile waiting.c "$flag"
		run -0 as_user mx collect -q -w on -O waits ./waiting 1 300000
		has_waits 5
		is_accounted_for
	done
}

@test "waits too short to be seen each time add up, and are shared out by those that were" {
	compile waiting.c
	run -0 mx collect -q -w on -O waits ./waiting 400 1000
	for pair in sleeping:waitsleep locking:waitlock reading:waitio; do
		holds "$(waited "${pair%:*}" "${pair#*:}") > 0.2"
		holds "$(waited "${pair%:*}" "${pair#*:}") < 1.4 * $(printed "${pair%:*}")"
	done
	is_accounted_for
}

@test "the moment of a switch is not both CPU time and a wait" {
	compile waiting.c
	run -0 mx collect -q -w on -O waits ./waiting 3000 40
	is_accounted_for
}

@test "Java's sleeps, monitors and pipes are told apart" {
	local jdks jdk
	jdks=$("$TOP/scripts/find-jdks") || skip "no JDK was found"
	"${jdks%%$'\n'*}/bin/javac" -d . "$BATS_TEST_DIRNAME/Waiting.java"
	for jdk in $(matrix "${jdks##*$'\n'}" "${jdks%%$'\n'*}"); do
		run -0 mx collect -q -w on -O waits "$jdk/bin/java" Waiting
		has_waits 5 Waiting.
	done
}

@test "so are Python's" {
	local pythons python
	pythons=$("$TOP/scripts/find-pythons") || skip "no Python was found"
	for python in $(matrix "${pythons##*$'\n'}" "${pythons%%$'\n'*}"); do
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
	mx collect -w on -O waits -P "$sleeper" 2>messages 3>&- &
	local recorder=$!
	recorded_pid messages
	sleep 0.3
	kill -TERM "$recorder"
	wait "$recorder"
	holds "$(waited '<Total>' waitsleep) > 0.29 && $(or_zero waited '<Truncated-stack>' waitsleep) == 0"
	[[ $(grep ctxt "/proc/$sleeper/status") == "$before" ]]
}

@test "a long wait is spread over its time, and only the window counts" {
	local start end
	mx collect -w on -t 0.3-0.8 -O waits sleep 60 2>messages 3>&- &
	started $! "$(recorded_pid messages)"
	eventually grep -q '^mx: recorded' messages
	read -r start end < <(window_of waits.er)
	holds "$start >= 0.3 && $end >= 0.8"
	near "$(waited '<Total>' waitsleep)" "$end - $start" 0.02
	near "$(metric waits.er i.waitsleep '<Total>' -metrics i.waitsleep \
		-time_select "${start}s-$(calculate "($start + $end) / 2")s")" "($end - $start) / 2" 0.1
}

@test "a bad value, or no perf, is refused" {
	run -125 mx collect -w maybe true
	contains "$output" "expected on or off"
	become_user
	run -125 confined mx collect -w on touch ran
	contains "$output" "-w needs perf_event_open"
	[[ ! -e ran ]]
}
