#!/usr/bin/env bats
# Runs alone: it is fifty times as much as features/harm/undisturbed.bats.

load ../helpers

@test "10,000 long calls, 10,000 set-user-ID children and 100 debuggers notice nothing" {
	MX_TEST_HARM=50 bats "$TOP/testsuite/features/harm/undisturbed.bats"
}
