#!/usr/bin/env bats
# A build of 2,000 short compiler runs, or of MX_BUILD_RUNS.

load ../helpers

# shellcheck disable=SC2034 # bats reads it
BATS_TEST_TIMEOUT=900

@test "a build's total is the CPU time that the kernel charged for it" {
	local runs=${MX_BUILD_RUNS:-2000}
	mx collect -o build time -o used -f '%U %S' make -sj2 -f "$WORKLOADS/build.mk" RUNS="$runs" 2>messages
	lacks "$(<messages)" warning
	local used
	used=$(awk '{ print $1 + $2 }' used)
	echo "# $(total build.er) s of $used s, $(or_zero share build.er '<Unsampled>') % unsampled" >&3
	within 5 "$(total build.er)" "$used"
	holds "$(grep -l '"name": *"cc1"' -r build.er/processes --include=process.json | wc -l) >= $runs"
	holds "$(or_zero sampled_share build.er '<Truncated-stack>') < 5"
}
