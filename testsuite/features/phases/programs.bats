#!/usr/bin/env bats
# Phases of real programs, which print when each of theirs started.
load ../../helpers
load ../java/java

# has_phases EXPERIMENT FUNCTION...: they are typical of the phases, which start as printed.
has_phases() {
	local found
	found=$(mx display -printmode json -phases "$1")
	jq -e --args '[.rows[].name] == $ARGS.positional' "${@:2}" <<<"$found" || fail "$found"
	for ((i = 1; i < $# - 1; i++)); do
		near "$(jq ".rows[$i].start" <<<"$found")" \
			"$(jq "${lines[i]#start } - .clocks.monotonic_ns / 1e9" "$1/experiment.json")" 0.1
	done
}

has_one_phase() {
	[[ $(mx display -printmode json -phases "$1" | jq '.rows | length') == 1 ]] ||
		fail "$(mx display -phases "$1")"
}

@test "the boundaries of a native program's phases are found within 100 ms" {
	compile stages.c
	run -0 mx collect -q -o native ./stages 400 a b c a
	has_phases native.er stage_a stage_b stage_c stage_a
}

@test "a mixed, a fast-alternating and a parallel workload are one phase each" {
	compile stages.c
	run -0 mx collect -q -o mixed ./stages 800 m
	has_one_phase mixed.er
	# shellcheck disable=SC2046
	run -0 mx collect -q -o alternating ./stages 20 $(yes a c | head -n 25)
	has_one_phase alternating.er
	# They end together, however the machine shares its CPUs out.
	run -0 mx collect -q -o parallel sh -c "$(printf 'timeout 1 ./stages 9000 %s & ' a b c) wait"
	has_one_phase parallel.er
}

# The first pass through a large heap, which faults in its pages, is a phase of its own.
finds_stages() {
	record -Xmn4m -XX:+UseSerialGC Stages 400 sort hash text
	has_phases java.er Stages.sort Stages.hash Stages.text
}

@test "the boundaries of a Java program's phases are found within 100 ms" {
	on_oldest_and_newest_jdk finds_stages
}

stays_in_one() {
	record -Xmn4m -XX:+UseSerialGC Stages 700 hash
	has_one_phase java.er
}

@test "a steady Java program is one phase, though the JIT warms it up" {
	on_oldest_and_newest_jdk stays_in_one
}
