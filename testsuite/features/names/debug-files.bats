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

has_every_name_and_file() {
	has_every_name
	list nested --sources
	has "other_file $BATS_TEST_DIRNAME/other.c;from_header $BATS_TEST_DIRNAME/shared.h"
}

@test "split DWARF" {
	for compiler in gcc clang; do
		for version in 4 5; do
			"$compiler" -O2 -gdwarf-$version -gsplit-dwarf -c "$BATS_TEST_DIRNAME"/{nested,other}.c
			"$compiler" -o nested nested.o other.o
			has_every_name_and_file
		done
	done
	mkdir symbols
	mv ./*.dwo symbols
	MX_DEBUG_PATH=$PWD/symbols has_every_name
	mkfifo {nested,other}.dwo
	list nested
	has outer
}

@test "split DWARF that clang leaves in its object files" {
	for version in 4 5; do
		clang -O2 -gdwarf-$version -gsplit-dwarf=single -c "$BATS_TEST_DIRNAME"/{nested,other}.c
		clang -o nested nested.o other.o
		has_every_name_and_file
	done
}

@test "a package of split DWARF" {
	for tools in 'gcc 4 dwp' 'clang 4 llvm-dwp' 'clang 5 llvm-dwp'; do
		read -r compiler version packer <<<"$tools"
		"$compiler" -O2 -gdwarf-"$version" -gsplit-dwarf -c "$BATS_TEST_DIRNAME"/{nested,other}.c
		"$compiler" -o nested nested.o other.o
		"$packer" -o nested.dwp other.dwo nested.dwo
		rm ./*.dwo
		has_every_name_and_file
	done
	mkdir symbols
	mv nested.dwp symbols
	MX_DEBUG_PATH=$PWD/symbols has_every_name
}

@test "split DWARF names every byte as the same DWARF does in one piece" {
	for compiler in $(matrix g++ clang++); do
		for version in 4 5; do
			for options in -gno-split-dwarf -gsplit-dwarf; do
				"$compiler" -O2 -gdwarf-$version $options -c "$BATS_TEST_DIRNAME/shapes.cc"
				"$compiler" -o shapes shapes.o
				"$BUILD/testsuite/unit/symbol/list-names" shapes --lines >"names$options"
			done
			grep -q ';.*shapes.cc:[1-9]' names-gsplit-dwarf
			diff names-g{no-,}split-dwarf
		done
	done
}

@test "the split DWARF of another build is not used" {
	clang -O2 -g -gsplit-dwarf -c "$BATS_TEST_DIRNAME"/{nested,other}.c
	clang -o nested nested.o other.o
	clang -O1 -g -gsplit-dwarf -Dinner=renamed -c "$BATS_TEST_DIRNAME/nested.c"
	llvm-dwp -o nested.dwp nested.dwo
	list nested
	has outer 'other_file;from_header'
	has_none renamed
}

@test "an inlined function that gcc's LTO leaves without a name takes no other's" {
	build gcc -g -flto -gsplit-dwarf
	list nested
	has outer
	has_none ';main'
	has_none ';outer'
}

@test "MiniDebugInfo, and the full debug file before it" {
	build gcc -g
	objcopy --only-keep-debug nested full
	objcopy --strip-debug full mini
	xz mini
	objcopy --strip-all --add-section .gnu_debugdata=mini.xz nested
	list nested
	has outer cloned twin 'twin#2'
	mkdir symbols
	mv full symbols/nested.debug
	MX_DEBUG_PATH=$PWD/symbols has_every_name

	truncate --size=-100 mini.xz
	objcopy --update-section .gnu_debugdata=mini.xz nested
	list nested
	has_none outer
}
