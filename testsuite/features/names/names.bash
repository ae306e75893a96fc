# Shared by the tests of names.
# shellcheck shell=bash

# build COMPILER [OPTION]...: makes ./nested.
build() {
	"$1" -O2 "${@:2}" -o nested "$BATS_TEST_DIRNAME"/{nested,other}.c
}

# list FILE [--sources|--lines]: sets $names to the chains of names in all of FILE's code.
list() {
	names=$("$BUILD/testsuite/unit/symbol/list-names" "$@")
}

# has CHAIN...
has() {
	local chain
	for chain in "$@"; do
		grep -qxF -- "$chain" <<<"$names" || fail "no '$chain' in: $names" || return
	done
}

# has_none PART
has_none() {
	[[ $names ]] || fail "there are no names" || return
	lacks "$names" "$1"
}

# split_debug FILE DEBUG-FILE: strips FILE, and links it to DEBUG-FILE.
split_debug() {
	mkdir -p "$(dirname "$2")"
	objcopy --only-keep-debug "$1" "$2"
	objcopy --strip-all --add-gnu-debuglink="$2" "$1"
}

# All that ./nested should show with its DWARF. A name ends in #2 if two functions have it.
has_every_name() {
	list nested
	has main 'outer;middle;inner' 'outer;both_ways' both_ways cloned twin 'twin#2' \
		'outer;from_header' 'other_file;from_header' 'other_file;exported'
	[[ $(grep -E '^(cloned|outer|both_ways|exported)[.#]|;.*#' <<<"$names") == '' ]] ||
		fail "a function is in pieces: $names"
}
