#!/usr/bin/env bats
# Generated programs measure their own profile, and mx must agree: see truth.py --help.
# This is a short pass over every condition. testsuite/long/truth.bats has a long one.
# Runs alone: half of its conditions are a quiet machine, and the others load every CPU.

load ../../helpers

@test "the checks pass what is right and fail what is wrong" {
	/usr/bin/python3 -B "$BATS_TEST_DIRNAME/test_checks.py"
}

@test "root's profiles are true" {
	needs_root
	needs_plain_build "mx is too slow to keep its gaps small"
	"$BATS_TEST_DIRNAME/truth.py" --condition root 0-9
}

@test "an ordinary user's profiles are true" {
	"$BATS_TEST_DIRNAME/truth.py" --condition ordinary 16-23
}
