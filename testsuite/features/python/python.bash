# For tests that run on every Python found.
# shellcheck shell=bash

export PYTHONPATH=$BATS_TEST_DIRNAME:$WORKLOADS PYTHONDONTWRITEBYTECODE=1

# Lists each with its version, and makes its directory.
find_pythons() {
	local python version
	PYTHONS=$("$TOP/scripts/find-pythons" --private | while read -r python; do
		version=$("$python" -ISc 'import sys; print("3.%d" % sys.version_info[1] + "t" * ("t" in sys.abiflags))')
		mkdir "$BATS_FILE_TMPDIR/$version"
		echo "$version $python"
	done) || true
	export PYTHONS
}

# on_each_python FUNCTION: runs it with $PYTHON and its $VERSION, such as 3.13t, in a directory that
# is that version's for the whole file.
on_each_python() {
	[[ $PYTHONS ]] || skip "no Python 3.8 or later was found"
	# shellcheck disable=SC2034 # the function reads PYTHON
	while read -r -u 9 VERSION PYTHON; do
		echo "Python $VERSION"
		cd "$BATS_FILE_TMPDIR/$VERSION" || return
		"$1"
	done 9<<<"$PYTHONS"
}

on_newest_python() {
	PYTHONS=${PYTHONS##*$'\n'} on_each_python "$1"
}

# export_stacks EXPERIMENT [COMMANDS...]: into the files user, expert and machine with short names,
# and long. The commands follow, in user mode with short names.
export_stacks() {
	mx display -export folded long -name short -export folded user -viewmode expert \
		-export folded expert -viewmode machine -export folded machine -viewmode user "${@:2}" "$1"
}

# has_stack FILE REGEX
has_stack() {
	grep -Eq -- "$2" "$1" || fail "no $1 stack matches $2 in: $(tail -c 3000 "$1")"
}

# has_no_stack FILE REGEX
has_no_stack() {
	! grep -E -- "$2" "$1" >&2
}

# weight FILE REGEX: the seconds in the stacks that match.
weight() {
	grep -E -- "$2" "$1" | awk '{ sum += $NF } END { print sum / 1e6 }'
}
