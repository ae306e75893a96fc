# For tests that run on every Python found.
# shellcheck shell=bash

export PYTHONPATH=$BATS_TEST_DIRNAME:$WORKLOADS PYTHONDONTWRITEBYTECODE=1

find_pythons() {
	PYTHONS=$("$TOP/scripts/find-pythons") || true
	export PYTHONS
}

# on_each_python FUNCTION: runs it with $PYTHON and its $VERSION, such as 3.13t, in a directory that
# is that version's for the whole file.
on_each_python() {
	[[ $PYTHONS ]] || skip "no Python 3.8 or later was found"
	while read -r -u 9 PYTHON; do
		VERSION=$("$PYTHON" -ISc 'import sys; print("3.%d" % sys.version_info[1] + "t" * ("t" in sys.abiflags))')
		echo "Python $VERSION"
		mkdir -p "$BATS_FILE_TMPDIR/$VERSION"
		cd "$BATS_FILE_TMPDIR/$VERSION" || return
		"$1"
	done 9<<<"$PYTHONS"
}

on_newest_python() {
	PYTHONS=${PYTHONS##*$'\n'} on_each_python "$1"
}

# export_stacks EXPERIMENT: into the files user, expert and machine with short names, and long.
export_stacks() {
	mx display -export folded long -name short -export folded user -viewmode expert \
		-export folded expert -viewmode machine -export folded machine "$1"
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
