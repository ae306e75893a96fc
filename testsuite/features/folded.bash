# Checks on folded stacks, for the tests of runtimes: `load ../folded`.
# shellcheck shell=bash

# export_stacks EXPERIMENT [COMMANDS...]: into the files user, expert and machine with short names,
# and long. The commands follow, in user mode with short names.
export_stacks() {
	mx display -export folded long -name short -export folded user -viewmode expert \
		-export folded expert -viewmode machine -export folded machine -viewmode user \
		-printmode json -summary "${@:2}" "$1" >summary || return
	jq -e '.quality[0].samples' summary >samples
}

# has_stack FILE REGEX
has_stack() {
	grep -Eq -- "$2" "$1" || fail "no $1 stack matches $2 in: $(tail -c 3000 "$1")"
}

# has_no_stack FILE REGEX: but it has others.
has_no_stack() {
	local status=0
	[[ -s $1 ]] || fail "there are no stacks in $1" || return
	grep -E -- "$2" "$1" >&2 || status=$?
	((status == 1)) || fail "a $1 stack matches $2"
}

# weight FILE REGEX [AMONG]: the seconds in the sampled stacks that match both. Without one it fails,
# unless under or_zero.
weight() {
	perl -ne 'BEGIN { ($wanted, $among) = splice @ARGV, 1 }
		$sum += (split)[-1] if /$wanted/ && /$among/ && !/^<(Unsampled|Kernel)> /;
		END { $sum || $ENV{MAY_LACK_ROW} && $. or exit 1; print $sum / 1e6, "\n" }' \
		"$1" "$2" "${3:-^}" || no_number "no $1 stack matches $2${3:+ and $3}"
}

# samples_in FILE REGEX [AMONG]: about how many samples those are, of the last export_stacks.
samples_in() {
	calculate "$(weight "$@") * $(<samples) / $(weight user ^)"
}

# has_stack_share FILE REGEX BOUND [AMONG]: their percentage of the stacks that match AMONG, or of
# all. BOUND is as for has_share.
has_stack_share() {
	has_proportion "$(or_zero samples_in "$1" "$2" "${4:-}")" "$(samples_in "$1" "${4:-^}")" "$3" ||
		fail "not $3 % of the $1 stacks match $2: $(grep -E -- "$2" "$1" | tail -c 3000)"
}
