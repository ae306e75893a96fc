# Shared by the tests of sources and archives.
# shellcheck shell=bash disable=SC2154 # bats's run sets output and stderr

load ../display/common

# record_hot COMPILER [OPTION]...: makes src/, ./hot and run.er, without an archive.
record_hot() {
	mkdir -p src
	cp "$BATS_TEST_DIRNAME"/{hot.c,unused.c,step.h,seldom.h} src
	touch -d '1 hour ago' src/*
	"$1" -O2 -g "${@:2}" -o hot "$PWD"/src/{hot,unused}.c
	mx collect -q -p 0.25 -a off -O run.er ./hot
}

# marked FILE WORD: copies FILE with WORD on its first line, and leaves the copy old.
marked() {
	mkdir -p "$(dirname "$1")"
	sed "1s|\$| /* $2 */|" "$BATS_TEST_DIRNAME/hot.c" >"$1"
	touch -d '1 hour ago' "$1"
}

# reads TEXT ARGUMENTS...: mx display shows TEXT, without a warning but that the machine was busy.
reads() {
	run -0 --separate-stderr mx display "${@:2}"
	contains "$output" "$1" || return
	[[ -z $stderr ]] || ! grep -qv 'to keep up' <<<"$stderr" || fail "$stderr"
}

# warns TEXT ARGUMENTS...: mx display says TEXT, whatever else it does.
warns() {
	run --separate-stderr mx display "${@:2}"
	contains "$stderr" "$1"
}

# fingerprint DIRECTORY: changes if any file there is made, changed or replaced.
fingerprint() {
	find "$1" -type f -printf '%p %i %s %T@\n' | sort | grep .
}
