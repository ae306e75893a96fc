#!/usr/bin/env bats
# Comparisons of real runs.
# Not sanitized: its time goes to statistics.
load ../../helpers

# Interrupts finish what earlier tests left to the kernel.
OWN_WORK='!(FNAME("asm_sysvec_.*|asm_common_interrupt") SOME IN STACK)'

# On a busy machine mx may lose samples, which could hide a small change.
setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	compile rounds.c -O1 "-DSLOWDOWN=$(is_quiet && echo 1.2 || echo 1.5)"
	mv rounds slower
	compile rounds.c
	! is_quiet || sync
	mx collect -q -p 0.5 -o slower.er ./slower
	mx collect -q -p 0.5 -o 1.er ./rounds
}

# marks REPORT EXPERIMENT EXPERIMENT: the name of each row with a mark.
marks() {
	mx display -printmode json -compare on -filters "$OWN_WORK" "-$1" "$BATS_FILE_TMPDIR"/{"$2","$3"} >report &&
		jq -r '.rows[] | select(any(to_entries[]; (.key | endswith(".significant")) and .value)).name' report
}

@test "a function made slower in a rebuilt program is marked and fails assert" {
	run -0 marks functions 1.er slower.er
	contains "$output" parse
	lacks "$output" solve
	lacks "$output" emit
	contains "$(marks calltree 1.er slower.er)" parse
	contains "$(marks lines 1.er slower.er)" 'parse, line'
	run -1 mx display -compare on -assert 'solve grows < 10% or noise' -assert 'parse grows < 10% or noise' \
		"$BATS_FILE_TMPDIR"/{1,slower}.er
	contains "$output" 'passed: i.totalcpu of solve'
	contains "$output" 'FAILED: i.totalcpu of parse'
}

@test "ten pairs of unchanged runs draw at most one mark" {
	is_quiet || skip "needs a quiet machine: see testsuite/long/quiet.bats"
	local first second
	for first in 2 3 4 5; do
		mx collect -q -p 0.5 -o "$BATS_FILE_TMPDIR/$first.er" "$BATS_FILE_TMPDIR/rounds"
	done
	for first in 1 2 3 4; do
		for second in $(seq $((first + 1)) 5); do
			marks functions $first.er "$second.er" || return
			mx display -compare on -assert 'parse grows < 10%' \
				"$BATS_FILE_TMPDIR"/{$first,"$second"}.er >/dev/null
		done
	done >false-marks
	(($(wc -l <false-marks) <= 1)) || fail "$(<false-marks)"
}
