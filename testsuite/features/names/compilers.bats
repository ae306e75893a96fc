#!/usr/bin/env bats
# Every byte of code that compilers and linkers make gets the right name.

load ../../helpers
load names

check_c() {
	build "$@"
	has_every_name
	list nested --sources
	has "other_file $BATS_TEST_DIRNAME/other.c;from_header $BATS_TEST_DIRNAME/shared.h" \
		"main $BATS_TEST_DIRNAME/nested.c"
}

# check_cpp PARAMETERS-OF-STEP COMPILER [OPTION]...
check_cpp() {
	local draw='geometry::draw(geometry::Box<int> const&, int)'
	"${@:2}" -O2 -o shapes "$BATS_TEST_DIRNAME/shapes.cc"
	list shapes
	has "$draw;geometry::Box<int>::fill(int) const" \
		"$draw;geometry::(anonymous namespace)::Local::step$1" \
		"$draw;geometry::both_ways(long)" 'geometry::both_ways(long)'
}

# rustup's rustc does not work under the tests' own HOME.
check_rust() {
	local rustc
	while read -r rustc && ! "$rustc" --version; do :; done < <(type -ap rustc)
	[[ $rustc ]] || skip "there is no working rustc"
	"$rustc" -O -g "${@:2}" -o tally "$BATS_TEST_DIRNAME/tally.rs"
	list tally
	has "tally::counting::run;$1"
}

@test "C from gcc, DWARF 4" {
	check_c gcc -gdwarf-4
}

@test "C from gcc, DWARF 5" {
	check_c gcc -gdwarf-5
}

@test "C from clang, DWARF 4" {
	check_c clang -gdwarf-4
}

@test "C from clang, DWARF 5" {
	check_c clang -gdwarf-5
}

@test "objects from gcc and clang in one program" {
	gcc -O2 -g -c "$BATS_TEST_DIRNAME/nested.c"
	clang -O2 -g -c "$BATS_TEST_DIRNAME/other.c"
	gcc -o nested nested.o other.o
	has_every_name
}

@test "link-time optimization" {
	check_c gcc -g -flto
	check_c gcc -g -flto -flto-partition=max
}

@test "code that the linker dropped hides nothing" {
	check_c gcc -g -ffunction-sections -Wl,--gc-sections
}

@test "a program at a fixed address" {
	check_c gcc -g -no-pie
}

@test "a static program" {
	check_c gcc -g -static
	list nested
	has malloc memcpy@plt
}

@test "C++ from g++" {
	check_cpp '' g++ -gdwarf-4
	check_cpp '' g++ -gdwarf-5
}

@test "C++ from clang++" {
	check_cpp '(int)' clang++ -gdwarf-4
	check_cpp '(int)' clang++ -gdwarf-5
}

@test "Rust" {
	check_rust 'tally::counting::Tally::bump'
}

@test "Rust with v0 names" {
	check_rust '<tally::counting::Tally>::bump' -C symbol-mangling-version=v0
}

@test "clones and cold parts count as their function, without DWARF" {
	build gcc -O3
	contains "$(nm nested)" cloned.constprop
	contains "$(nm nested)" .cold
	list nested
	has cloned twin 'twin#2'
	has_none 'cloned#'
	has_none cloned.
}

@test "so do clang's basic-block sections, with or without unique names" {
	check_c clang -g -fbasic-block-sections=all
	contains "$(nm nested)" outer.__part.
	build clang -g -fbasic-block-sections=all -funique-internal-linkage-names
	list nested
	has 'outer(int);middle(int);inner(int)' 'outer(int);both_ways(int)' 'both_ways(int)' \
		'twin(int)' 'twin(int)#2'
	has_none .__
	has_none '#3'
	has_none 'outer(int)#'
}

@test "stubs are named after their targets" {
	build gcc
	list nested
	has clock@plt abort@plt __cxa_finalize@plt
	build gcc -fcf-protection -Wl,-z,ibtplt,-z,now
	list nested
	has clock@plt abort@plt __cxa_finalize@plt
}

@test "assembly routines" {
	gcc -shared -o routines.so "$BATS_TEST_DIRNAME/routines.s"
	list routines.so
	has sized hidden sizeless untyped
	has_none inside_label
}

@test "stripped code is not charged to the exported function before it" {
	gcc -shared -o routines.so "$BATS_TEST_DIRNAME/routines.s"
	start=$(nm routines.so | sed -n 's/^0*\(.*\) t hidden$/\1/p')
	strip routines.so
	list routines.so
	has sized "<static>@0x$start (routines.so)" untyped
}

@test "each stripped function is named by its start" {
	for linking in -pie -static; do
		build gcc "$linking"
		mapfile -t expected < <(nm nested |
			sed -En 's/^0*(.*) [tT] (main|outer|twin)$/<static>@0x\1 (nested)/p')
		holds "${#expected[@]} == 4"
		strip nested
		list nested
		has "${expected[@]}"
	done
}
