#!/usr/bin/env bats
# The checks on folded stacks can fail.

load ../helpers
load display/common
load folded

export_example() {
	synthesize a.er <<-END
		process 1 app
		thread 1 0 main
		$(run_of 0 900 main left)
		$(run_of 900 1000 main right)
		sample 1000 500 -1 unsampled
		end 1500
	END
	export_stacks a.er
}

@test "a stack is there or it is not, and a file without stacks proves nothing" {
	export_example
	has_stack user '^main;left '
	run ! has_stack user middle
	has_no_stack user middle
	run ! has_no_stack user left
	: >empty
	run ! has_no_stack empty left
	run ! has_no_stack missing left
	run ! has_no_stack user '('
	run ! export_stacks missing.er
}

@test "a weight needs a stack, and a share its samples" {
	export_example
	equal "$(weight user ^main) $(samples_in user right) $(or_zero weight user middle)" '1 100 0'
	run ! holds "$(weight user middle) < 1"
	run ! holds "$(or_zero weight missing left) < 1"
	has_stack_share user left 90
	has_stack_share user middle '<=1'
	has_stack_share user right '>=99' right
	run ! has_stack_share user left '>=97'
	run ! has_stack_share user right '<=3'
	run ! has_stack_share user left '<=1' middle
}
