#!/usr/bin/env bats
# Debug information that is compressed or in other files.

load ../../helpers
load names

@test "compressed sections" {
	for method in zlib zlib-gnu zstd; do
		build gcc -g
		objcopy --compress-debug-sections="$method" nested
		has_every_name
		list nested --sources
		has "main $BATS_TEST_DIRNAME/nested.c"
	done
}

@test "a damaged compressed section leaves the physical names" {
	build gcc -g -gz
	offset=$(objdump -h nested | awk '$2 == ".debug_info" { print $6 }')
	echo 'not deflate' | dd of=nested bs=1 seek=$((0x$offset + 40)) conv=notrunc
	list nested
	has outer
	has_none inner
}

@test "a debug file beside the program, or in .debug" {
	for file in nested.dbg .debug/nested; do
		build gcc -g
		split_debug nested "$file"
		has_every_name
		rm "$file"
	done
}

@test "a debug file in MX_DEBUG_PATH, by name or by build id" {
	build gcc -g -Wl,--build-id=0x0123456789abcdef
	split_debug nested symbols/nested.dbg
	list nested
	has_none outer

	MX_DEBUG_PATH=/nonexistent:$PWD/symbols has_every_name
	mkdir -p symbols/.build-id/01
	mv symbols/nested.dbg symbols/.build-id/01/23456789abcdef.debug
	MX_DEBUG_PATH=$PWD/symbols has_every_name
}

@test "the debug file of another build is not used" {
	for id in sha1 none; do
		build gcc -g -Wl,--build-id="$id"
		split_debug nested nested.dbg
		has_every_name
		mv nested old
		build gcc -g -O1 -Wl,--build-id="$id"
		split_debug nested nested.dbg
		list old
		has_none outer
	done
}

@test "DWARF that dwz has moved to a shared file" {
	build gcc -g
	cp nested sibling
	dwz -m common.dwz nested sibling
	has_every_name

	mkdir symbols
	mv common.dwz symbols
	mkfifo common.dwz
	list nested
	has outer
	MX_DEBUG_PATH=$PWD/symbols has_every_name
}

@test "split DWARF" {
	for version in 4 5; do
		build gcc -gdwarf-$version -gsplit-dwarf
		has_every_name
	done
	for file in *.dwo; do
		rm "$file"
		mkfifo "$file"
	done
	list nested
	has outer
}
