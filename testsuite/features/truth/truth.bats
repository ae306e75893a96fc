#!/usr/bin/env bats
# Generated programs measure their own profile, and mx must agree: see truth.py --help.
# This is a short pass: each language with and without perf, and with MX_TEST_MATRIX=1 every condition.
# testsuite/long/truth.bats has a long one.
# Not sanitized: its time goes to statistics.

load ../../helpers

# pass CONDITION SEEDS MATRIX-CONDITION MATRIX-SEEDS
pass() {
	[[ ! ${MX_TEST_MATRIX:-} ]] || shift 2
	"$BATS_TEST_DIRNAME/truth.py" --condition "$1" "$2"
}

@test "the checks pass what is right and fail what is wrong" {
	/usr/bin/python3 -B "$BATS_TEST_DIRNAME/test_checks.py"
}

@test "root's profiles are true" {
	needs_root
	needs_plain_build "mx is too slow to keep its gaps small"
	pass root-quiet 0-2 root 0-9
}

@test "an ordinary user's profiles are true" {
	pass ordinary-quiet 15-17 ordinary 16-23
}
