# Reports on random experiments agree with reference.py. MX_SEEDS='FIRST LAST' tries other ones.
load ../../helpers

# holds_for MODULE
holds_for() {
	# shellcheck disable=SC2086
	python3 -B "$BATS_TEST_DIRNAME/check.py" "$1" ${MX_SEEDS:-1 8}
}

@test "recursion counts once, and callers and callees add up to inclusive time" {
	holds_for calls
}

@test "slices add up to the whole, and so do a filter and its negation" {
	holds_for slices
}

@test "exports hold the selected stacks" {
	holds_for exports
}

@test "each side of a comparison has the numbers that it has alone" {
	holds_for sides
}

@test "groups, index objects, the timeline and the summary count each sample once" {
	holds_for groups
}
