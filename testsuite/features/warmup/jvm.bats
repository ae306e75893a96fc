#!/usr/bin/env bats
# The reports on a JVM's history, on real JVMs.
load ../../helpers
load ../java/java

setup_file() {
	compile_java Surprise Warming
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
	satisfies "any(.rows[]; (.name | startswith(\"Surprise.step\")) and .tier == 4 and .trap != null and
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
}

@test "with -Xint there is no warm-up, and the collector's work is told apart" {
	on_each_jdk tells_work_apart
}
