#!/usr/bin/env bats
# One script, under gprofng and under mx.

load ../../helpers

# record_and_report TOOL: in a directory of that name.
record_and_report() (
	mkdir -p "$1"/{tables,lists,own}
	cd "$1" || return
	echo functions >inner.script
	"$1" collect app -o first.er ../program
	cp -r first.er second.er
	"$1" display text -script "$BATS_TEST_DIRNAME/commands.script" first.er >printed 2>&1
)

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	export HOME=$PWD
	compile program.c -gdwarf-4 # gprofng 2.40 reads no later version
	record_and_report mx
	! command -v gprofng >/dev/null || record_and_report gprofng
}

needs_gprofng() {
	cd "$BATS_FILE_TMPDIR" || return
	[[ -d gprofng ]] || skip 'needs gprofng'
	grep -q ' middle$' gprofng/tables/functions || skip "gprofng's clock takes no samples here"
}

@test "every report of a gprofng script is printed" {
	cd "$BATS_FILE_TMPDIR"
	mapfile -t reports < <(sed -n 's/^outfile //p' "$BATS_TEST_DIRNAME/commands.script")
	holds "${#reports[@]} > 40"
	for report in "${reports[@]}"; do
		[[ -s mx/$report ]] || fail "$report is empty"
	done
}

@test "gprofng takes every command of the script" {
	needs_gprofng
	run -1 grep -r '^Error' gprofng/{printed,settings,tables,lists,own}
}

@test "tables of metrics have gprofng's layout" {
	needs_gprofng
	for tool in gprofng mx; do
		for table in "$tool"/tables/*; do
			awk -f "$BATS_TEST_DIRNAME/layout.awk" "$table" | sed "s/^/${table##*/}: /"
		done >"$tool.layouts"
	done
	diff -u gprofng.layouts mx.layouts
	run -1 grep 'points:$' mx.layouts
}

@test "lists have gprofng's columns" {
	needs_gprofng
	for tool in gprofng mx; do
		head -q -n 2 "$tool"/lists/* | tr -s ' =' | sed 's/^ //; s/ $//' >"$tool.columns"
	done
	diff -u gprofng.columns mx.columns
}
