#!/usr/bin/env bats
# The reports on a JVM's history, on real JVMs.
# shellcheck disable=SC2016 # Java has dollars in names
load ../../helpers
load ../java/java

setup_file() {
	compile_java Setbacks Surprise Warming
}

# report JQ DISPLAY ARGUMENTS...
report() {
	mx display -printmode json "${@:2}" java.er | jq -r "$1"
}

# satisfies JQ DISPLAY ARGUMENTS...
satisfies() {
	[[ $(report "$@") == true ]] || fail "false: $1: $(mx display "${@:2}" java.er)"
}

climbs_tiers() {
	# Without background compilation, the order does not depend on how busy the machine is.
	record -Xbatch Warming
	satisfies '[.rows[] | select(.id and (.osr | not))] |
		map(.tier) == [3, 4] and .[0].cause == "replaced" and .[1].cpu > 0.02' -tiers MxV.oneCell
	satisfies 'any(.inlined[]; .tier == 4 and (.name | startswith("MxV.oneCell")))' -tiers MxV.multiplyAdd

	local ready late
	ready=$(report '[.rows[] | select(.tier == 4).time] | max' -tiers MxV.oneCell)
	late=$(report '[.rows[].time | values] | min' -tiers MxV.multiply)
	# Its loop is hot after 60,000 rows, which is 30 of the 40 rounds.
	holds "$(inclusive java.er MxV.multiply -time_select "$ready-$late") > \
		0.5 * $(inclusive java.er MxV.multiply)"
}

@test "MxV.oneCell reaches tier 4 at once, and MxV.multiply is compiled in a late round" {
	on_each_jdk climbs_tiers
}

deoptimizes() {
	local from to
	record -Xbatch Surprise "$@"
	from="$(since_start before) - 0.05" to="$(since_start after) + 0.05"
	satisfies "any(.rows[]; (.name | startswith(\"Surprise.step\")) and .tier == 4 and
		.trap == \"unstable_if\" and .action == \"reinterpret\" and .site == .name and .line == 7 and
		.invalidated > $from and .invalidated < $to)" -deoptimizations
	satisfies "[.rows[] | select(.end > $from and .start < $to).deoptimizations] |
		add > 0" -warmup 20ms
}

deoptimizes_and_adds_up() {
	deoptimizes
	near "$(report '[.rows[].cpu] | add' -warmup)" "$(total java.er)" 0.000001
	satisfies '[.rows[].compilers] | add > 0' -warmup
}

@test "a forced deoptimisation shows at its time" {
	on_each_jdk deoptimizes_and_adds_up
}

deoptimizes_unwatched() {
	deoptimizes late
}

@test "so it does if mx comes late" {
	on_newest_jdk deoptimizes_unwatched
}

tells_work_apart() {
	record -Xint -XX:+UseSerialGC -Xmn16m MxV 1500 2 0
	satisfies '.rows[0] | .interpreter > 0.05 and .gc > 0 and .c1 + .c2 + .compilers == 0' -warmup 1h
	contains "$(report '.verdict[0].text[0]' -warmup)" 'No method was compiled'
	satisfies '[.causes[].cause] | index("options") != null and index("late_method") == null' -warmup
}

@test "with -Xint there is no warm-up, and the collector's work is told apart" {
	on_each_jdk tells_work_apart
}

slows_down() {
	local line
	line=$(grep -n 'the call$' "$BATS_TEST_DIRNAME/Setbacks.java" | cut -d : -f 1)
	INTERVAL=1 record -Xbatch Setbacks pollute 0.5
	satisfies '.verdict[0] | .class == "slowdown" and .cpu_until_steady > 0.5' -warmup
	satisfies "[.causes[] | select(.cause == \"deoptimized\")][0] | .name == \"Setbacks.sum\" and .line == $line" \
		-name short -warmup
	satisfies ".rows[0] | .line == $line and .reason == \"virtual call\"" -inlining Setbacks.sum
}

@test "a call that meets more types is a slowdown, with its line" {
	on_each_jdk slows_down
}

# is_stuck CAUSE OPTION...
is_stuck() {
	INTERVAL=1 record -Xbatch "${@:2}" Setbacks plain 0.4
	satisfies ".verdict[0].class == \"stuck\" and any(.causes[]; .cause == \"$1\" and .cpu > 0.1)" -warmup
}

gets_stuck() {
	is_stuck options -XX:TieredStopAtLevel=1
	is_stuck not_compilable -XX:CompileCommand=exclude,Setbacks::sum
}

@test "code that an option keeps from C2 is stuck, and the option is a cause" {
	on_oldest_and_newest_jdk gets_stuck
}

misses_archive() {
	INTERVAL=1 record -XX:SharedArchiveFile=missing.jsa -Xshare:auto Setbacks plain 0
	satisfies 'any(.causes[]; .cause == "archive_unused" and (.text | contains("missing.jsa")))' -warmup
	INTERVAL=1 record Setbacks plain 0
	satisfies '[.causes[].cause] | index("class_loading") != null and index("archive_unused") == null' -warmup
}

@test "an archive of classes that the JVM does not use is a cause" {
	on_newest_jdk misses_archive 17
}

waits_for_loop() {
	local log=(-Xlog:safepoint:file=log) logged
	((VERSION > 8)) || log=(-XX:+PrintGCApplicationStoppedTime -Xloggc:log)
	INTERVAL=1 record -Xbatch -XX:+UseSerialGC "${log[@]}" Setbacks stall 0
	logged=$(perl -ne '$sum += $1 / 1e9 if /Reaching safepoint: (\d+)/; $sum += $1 if /threads took: ([\d.]+)/;
		END { print $sum }' log)
	holds "$logged > 0.05"
	within 20 "$(report '[.rows[].reach] | add' -safepoints)" "$logged"
	satisfies '.rows | max_by(.reach).late == "Setbacks.noPoll"' -name short -safepoints
	satisfies '.rows | length >= 6 and any(.[]; .reach > 0.005)' -gcevents
}

@test "the time to reach a safepoint is that in the JVM's log, and the loop without a poll is late" {
	on_each_jdk waits_for_loop
}

sees_virtual_call() {
	mx collect -q -O java java -Xbatch -XX:-UseTypeProfile Setbacks plain 0.3
	satisfies '.rows[0] | .callee == "Setbacks$One.of" and .reason == "virtual call"' \
		-name short -inlining Setbacks.sum
}

@test "a virtual call that meets one class is still a virtual call" {
	on_each_jdk sees_virtual_call
}

states_reason() {
	export TMPDIR=$PWD/'odd: name'
	mkdir -p "$TMPDIR"
	mx collect -q -a off -j inlining -O java java -Xbatch -XX:CompileCommand=quiet \
		'-XX:CompileCommand=dontinline,Setbacks$One::of' Setbacks plain 0.4 >printed
	equal "$(<printed)$(ls "$TMPDIR")" ''
	satisfies '.rows[0] | .stated and .callee == "Setbacks$One.of" and (.reason | test("CompileCommand|CompilerOracle"))' \
		-name short -inlining Setbacks.sum
}

@test "with -j inlining the reasons are the compiler's own" {
	on_each_jdk states_reason 9
	run -125 mx collect -j inlining true
	contains "$output" '-j inlining needs java'
}
