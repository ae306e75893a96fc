#!/usr/bin/env bats
# Phases of real programs, which print when each of theirs started.
load ../../helpers
load ../java/java

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	compile stages.c
	PATH=$PWD:$PATH
	compile_java Stages
}

# has_phases EXPERIMENT FUNCTION...: they are typical of the phases, which start as printed. The error
# is measured in the stages' CPU time, since they may have to wait for a CPU at any moment.
has_phases() {
	local found origin span i
	found=$(mx display -printmode json -phases "$1")
	jq -e --args '[.rows[].name] == $ARGS.positional' "${@:2}" <<<"$found" || fail "$found"
	origin=$(jq '.clocks.monotonic_ns / 1e9' "$1/experiment.json")
	mapfile -t starts < <(sed -n 's/^start //p' <<<"$output")
	for ((i = 1; i < $# - 1; i++)); do
		span=$(jq -r "[.rows[$i].start, ${starts[i]} - $origin] | map(. * 1000 | floor) |
			\"\(min)ms-\(max + 1)ms\"" <<<"$found")
		holds "$(total "$1" -time_select "$span" -thread_select '/^(main|stages)$/') < 0.1"
	done
}

has_one_phase() {
	yields '.rows | length' -phases "$1" <<<1 || fail "$(mx display -phases "$1")"
}

@test "the boundaries of a native program's phases are found within 100 ms" {
	run -0 mx collect -q -o native stages 300 a b c a
	has_phases native.er stage_a stage_b stage_c stage_a
}

@test "a mixed, a fast-alternating and a parallel workload are one phase each" {
	local cpu
	mx collect -q -o mixed stages 600 m
	has_one_phase mixed.er
	# shellcheck disable=SC2046
	mx collect -q -o alternating stages 20 $(yes a c | head -n 15)
	has_one_phase alternating.er
	# On one CPU they have equal shares throughout, whatever else runs.
	cpu=$(awk -F '[^0-9]+' '/^Cpus_allowed_list/ { print $2 }' /proc/self/status)
	mx collect -q -o parallel taskset -c "$cpu" sh -c "$(printf 'stages 200 %s & ' a b c) wait"
	has_one_phase parallel.er
}

# record_stages MILLISECONDS STAGE...
record_stages() {
	# The first pass through a large heap, which faults in its pages, is a phase of its own. Without
	# background compilation, warming up takes no more work on a busy machine.
	INTERVAL=1 record -Xbatch -Xmn4m -XX:+UseSerialGC Stages "$@"
}

finds_stages() {
	record_stages 400 sort hash text
	has_phases java.er Stages.sort Stages.hash Stages.text
}

@test "the boundaries of a Java program's phases are found within 100 ms" {
	on_oldest_and_newest_jdk finds_stages
}

stays_in_one() {
	record_stages 700 hash
	has_one_phase java.er
}

@test "a steady Java program is one phase, though the JIT warms it up" {
	on_oldest_and_newest_jdk stays_in_one
}
