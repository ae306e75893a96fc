# Loaded by every bats file: `load ../../helpers`. Each test starts in its own empty directory.
# shellcheck shell=bash

bats_require_minimum_version 1.5.0

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=${MX_BUILD:-$TOP/build}
WORKLOADS=$TOP/testsuite/workloads
export TOP BUILD WORKLOADS
PATH=$BUILD:$PATH
unset DEBUGINFOD_URLS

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

# share EXPERIMENT FUNCTION [DISPLAY ARGUMENTS...]: its inclusive percentage of the total.
share() {
	awk "BEGIN { print 100 * $(inclusive "$@") / $(total "$1" "${@:3}") }"
}

# sampled_share EXPERIMENT FUNCTION [DISPLAY ARGUMENTS...]: the same, of what samples saw.
sampled_share() {
	share "$@" -filters '!(LEAF IN FNAME("<Unsampled>|<Kernel>"))' 2>/dev/null
}

# quality EXPERIMENT KEY: that figure of the summary.
quality() {
	mx display -printmode json -summary "$1" 2>/dev/null | jq -r --arg key "$2" '.quality[0][$key]'
}

# has_share EXPERIMENT FUNCTION PERCENT [DISPLAY ARGUMENTS...]: of what was sampled, to within five
# standard errors.
has_share() {
	near "$(sampled_share "$1" "$2" "${@:4}")" "$3" "5 * sqrt(($3) * (100 - ($3)) / $(quality "$1" samples))"
}

# within PERCENT VALUE EXPECTED
within() {
	near "$2" "$3" "($3) * $1 / 100"
}

# folded EXPERIMENT [DISPLAY ARGUMENTS...]: prints its stacks.
folded() {
	mx display "${@:2}" -export folded - "$1"
}

# printed KEY: the word after KEY in the output of the last `run`.
printed() {
	# shellcheck disable=SC2154
	awk -v key="$1" '$1 == key { print $2; found = 1 } END { exit !found }' <<<"$output"
}

# compile SOURCE [FLAGS...]: builds a workload, beside the test or a shared one, in this directory.
compile() {
	local source=$BATS_TEST_DIRNAME/$1 compiler=cc
	[[ -e $source ]] || source=$WORKLOADS/$1
	[[ $1 == *.cc ]] && compiler=c++
	"$compiler" -O2 -g -fomit-frame-pointer -fno-optimize-sibling-calls -fno-ipa-icf -pthread \
		-I"$WORKLOADS" -o "${1%.*}" "$source" "${@:2}"
}

# eventually COMMAND...: retries for up to a minute.
eventually() {
	local deadline=$((SECONDS + 60))
	until "$@"; do
		((SECONDS < deadline)) || fail "never true: $*" || return
		sleep 0.02
	done
}

# recorded_pid FILE: waits for the first line that mx writes to FILE, and prints the program's pid.
recorded_pid() {
	eventually grep -qs '^mx: recording process' "$1"
	sed -En 's/^mx: recording process ([0-9]+).*/\1/p' "$1"
}

# has_used PID SECONDS: whether the process has had that much CPU time.
has_used() {
	sed 's/.*) //' "/proc/$1/stat" |
		awk -v ticks="$(getconf CLK_TCK)" -v seconds="$2" '{ exit ($12 + $13) / ticks < seconds }'
}

# has_state PID LETTER
has_state() {
	[[ $(sed 's/.*) //' "/proc/$1/stat") == "$2"* ]]
}

needs_root() {
	((EUID == 0)) || skip "needs root"
}

# needs_plain_build REASON: skips under scripts/sanitize.
needs_plain_build() {
	[[ ! ${MX_SANITIZED:-} ]] || skip "under a sanitizer, $1"
}

# Moves to a directory that an ordinary user can use. From then on `as_user COMMAND` is that user's.
become_user() {
	OPEN_DIRECTORY=$(mktemp -d /tmp/mx-test.XXXXXX)
	chmod 777 "$OPEN_DIRECTORY"
	cd "$OPEN_DIRECTORY" || return
	mkdir bin
	cp "$BUILD/mx" bin
	chmod -R a+rX bin
	umask 022
	PATH=$OPEN_DIRECTORY/bin:$PATH
}

as_user() {
	if ((EUID == 0)); then
		setpriv --reuid=65534 --regid=65534 --clear-groups "$@"
	else
		"$@"
	fi
}

# After become_user, `confined COMMAND` is that user's in a container that denies perf_event_open.
confined() {
	[[ -e $OPEN_DIRECTORY/deny ]] || (cd "$OPEN_DIRECTORY" && compile deny.c)
	as_user "$OPEN_DIRECTORY/deny" "$@"
}

# started PID...: has these processes of the test's own killed at its end.
started() {
	STARTED+=("$@")
}

teardown() {
	((${#STARTED[@]} == 0)) || kill -KILL "${STARTED[@]}" 2>/dev/null || true
	[[ ! ${OPEN_DIRECTORY:-} ]] || rm -rf "$OPEN_DIRECTORY"
}
