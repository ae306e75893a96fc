# Loaded by every bats file: `load ../../helpers`. Each test starts in its own empty directory.
# shellcheck shell=bash

bats_require_minimum_version 1.5.0

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=${MX_BUILD:-$TOP/build}
WORKLOADS=$TOP/testsuite/workloads
export TOP BUILD WORKLOADS
PATH=$BUILD:$PATH

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export HOME=$BATS_TEST_TMPDIR
}

# fail MESSAGE
fail() {
	echo "$*" >&2
	return 1
}

# contains TEXT PART
contains() {
	[[ $1 == *"$2"* ]] || fail "'$2' is not in: $1"
}

# lacks TEXT PART
lacks() {
	[[ $1 != *"$2"* ]] || fail "'$2' is in: $1"
}

# holds EXPRESSION: a condition on numbers, in awk's syntax.
holds() {
	awk "BEGIN { exit !($1) }" || fail "false: $1"
}

# near VALUE EXPECTED TOLERANCE
near() {
	holds "($1) - ($2) <= ($3) && ($2) - ($1) <= ($3)"
}

# metric EXPERIMENT METRIC FUNCTION [DISPLAY ARGUMENTS...]: prints the value, 0 without a row.
metric() {
	local rows
	rows=$(mx display -printmode json "${@:4}" -functions "$1") || return
	jq --arg metric "$2" --arg name "$3" \
		'[.rows[] | select(.name == $name or (.name | startswith($name + "(")))[$metric]] | add // 0' \
		<<<"$rows"
}

# total EXPERIMENT [DISPLAY ARGUMENTS...]
total() {
	metric "$1" i.totalcpu '<Total>' "${@:2}"
}

# inclusive EXPERIMENT FUNCTION [DISPLAY ARGUMENTS...]
inclusive() {
	metric "$1" i.totalcpu "${@:2}"
}
