#!/usr/bin/env bats
# Reports show the names of what ran, whatever has become of the files.

load ../../helpers
load names

# record [OPTION]...
record() {
	mx collect -q -p 0.25 -o run.er "$@" ./nested
}

# is_named EXPERIMENT
is_named() {
	has_time "$1" outer 0.125
	has_share "$1" inner '>=10'
}

is_unnamed() {
	run -0 mx display -functions run.er
	contains "$output" 'nested+0x'
	contains "$output" "$1"
	lacks "$output" outer
}

@test "a program that was rebuilt after the run" {
	build gcc -g
	record
	build gcc -g -O0 -Douter=renamed
	is_named run.er
}

@test "an experiment that was moved, with the program and its debug file deleted" {
	build gcc -g
	split_debug nested nested.dbg
	record
	rm nested nested.dbg
	mkdir 'some place'
	mv run.er 'some place/moved.er'
	is_named 'some place/moved.er'
}

@test "without an archive, names last as long as the program does" {
	for id in sha1 none; do
		build gcc -g -Wl,--build-id="$id"
		record -a off
		is_named run.er
		build gcc -g -O0 -Wl,--build-id="$id"
		is_unnamed 'has changed'
		rm nested
		is_unnamed 'No such file'
		rm -r run.er
	done
}

@test "a stripped program, and its debug file found later" {
	build gcc -g
	start=$(nm nested | sed -n 's/^0*\(.*\) t outer$/\1/p')
	split_debug nested symbols/nested.dbg
	record
	has_time run.er "<static>@0x$start (nested)" 0.125
	export MX_DEBUG_PATH=$PWD/symbols
	is_named run.er
}

# Stacks that need .debug_frame, since the program has neither .eh_frame nor frame pointers.
has_whole_stacks() {
	is_named run.er
	folded run.er >stacks
	grep -q '^_start;.*;main;outer;middle;inner ' stacks
	run -1 grep '^<Truncated-stack>.*;outer' stacks
	contains "$(mx display -lines run.er)" 'inner, line 15 in "nested.c"'
	rm -r run.er stacks
}

@test "a compressed .debug_frame" {
	for compiler in $(matrix gcc clang); do
		build "$compiler" -g -gz -fno-asynchronous-unwind-tables
		record
		cmp nested run.er/archive/"$(readelf -n nested | awk '/Build ID/ { print $3 }')"
		has_whole_stacks
	done
}

@test "a .debug_frame in the debug file, beside the program or in MX_DEBUG_PATH" {
	for way in 'gcc nested.dbg' 'clang symbols/nested.dbg'; do
		build "${way% *}" -g -gz -fno-asynchronous-unwind-tables
		split_debug nested "${way#* }"
		MX_DEBUG_PATH=$PWD/symbols record
		MX_DEBUG_PATH=$PWD/symbols has_whole_stacks
	done
}

@test "mx archive takes a .dwp package along" {
	clang -O2 -g -gsplit-dwarf -c "$BATS_TEST_DIRNAME"/{nested,other}.c
	clang -o nested nested.o other.o
	llvm-dwp -o nested.dwp ./*.dwo
	record
	run -0 mx archive run.er
	lacks "$output" .dwo
	rm nested ./*.dw?
	is_named run.er
}
