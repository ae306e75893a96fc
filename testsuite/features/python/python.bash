# For tests that run on the newest Python, and with MX_TEST_MATRIX=1 on every one found.
# shellcheck shell=bash

load ../folded

export PYTHONPATH=$BATS_TEST_DIRNAME:$WORKLOADS:$TOP/collect/api/python PYTHONDONTWRITEBYTECODE=1

# For setup_file.
find_pythons() {
	PYTHONS=$("$TOP/scripts/find-pythons" --private | tac)
	export PYTHONS
}

# on_each_python FUNCTION [PROBE]: runs it with $PYTHON and its $VERSION, such as 3.13t, in a directory
# that is that version's for the whole file. A Python in which the code PROBE fails is passed over.
on_each_python() {
	local ran=''
	while read -r -u 9 PYTHON && [[ $PYTHON ]]; do
		[[ ! ${2:-} ]] || "$PYTHON" -c "$2" 2>/dev/null || continue
		VERSION=$("$PYTHON" -ISc 'import sys; print("3.%d" % sys.version_info[1] + "t" * ("t" in sys.abiflags))')
		echo "Python $VERSION"
		mkdir -p "$BATS_FILE_TMPDIR/$VERSION"
		cd "$BATS_FILE_TMPDIR/$VERSION" || return
		"$1"
		ran=yes
		[[ ${MX_TEST_MATRIX:-} ]] || break
	done 9<<<"$PYTHONS"
	[[ $ran ]] || skip "no Python 3.8 or later was found${2:+ that can run: $2}"
}

on_newest_python() {
	MX_TEST_MATRIX='' on_each_python "$@"
}
