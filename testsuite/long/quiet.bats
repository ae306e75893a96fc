#!/usr/bin/env bats
# The recorder's tests again, with the checks that hold only if mx gets a CPU at once: see is_quiet.
# Runs alone: that is its purpose.

load ../helpers

# quietly PART...: runs those tests one at a time, outside this run of bats.
quietly() {
	env -i PATH="${PATH//"$BATS_LIBEXEC:"/}" MX_BUILD="$BUILD" ${MX_JDK_CACHE:+"MX_JDK_CACHE=$MX_JDK_CACHE"} \
		MX_TEST_QUIET=1 MX_TEST_MATRIX=1 MX_TEST_JOBS=1 "$TOP/scripts/run-tests" "$@" 3>&-
}

@test "an ordinary user's deep stacks are whole" {
	quietly features/stacks/ features/sampling/limits
}

@test "samples see nearly all the time, and mx's own turns are no waits" {
	quietly features/sampling/places features/totals/totals
}

@test "ptrace has enough samples for small shares" {
	quietly features/ptrace/denied
}

@test "a comparison marks a change of 20 %, and no unchanged run" {
	quietly features/compare/programs
}
