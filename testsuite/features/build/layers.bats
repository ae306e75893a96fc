#!/usr/bin/env bats
# The lint rule that keeps folders from forming a circle.

load ../../helpers

# includes FILE HEADER
includes() {
	mkdir -p "${1%/*}"
	echo "#include \"$2\"" >"$1"
	"$TOP/scripts/lint-layers" "$1"
}

@test "a folder includes itself, those below it, and common" {
	includes display/query/a.c display/query/a.h
	includes display/query/a.c display/model/b.h
	includes collect/run/a.c common/base/b.h
	includes collect/arch/x86_64/a.c collect/arch/x86_64/b.h
	includes collect/arch/x86_64/a.c collect/arch/arch.h
}

@test "an include that points upward or across is rejected" {
	run -1 includes display/model/a.c display/query/b.h
	[[ $output == "display/model/a.c:1: display/model may not include display/query/b.h" ]]
	run -1 includes common/base/a.h common/format/b.h
	run -1 includes display/shell/a.c collect/system/b.h
	run -1 includes collect/run/a.c collect/arch/x86_64/b.h
	run -1 includes display/model/a.c display/model/../query/b.h
}

@test "a new folder must be given a place" {
	run -1 includes display/new/a.c common/base/b.h
	contains "$output" "display/new has no place"
}
