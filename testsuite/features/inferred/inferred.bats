#!/usr/bin/env bats
# Code without CFI, or with false CFI, has its true callers. Stacks that a program has made are whole.
# shellcheck disable=SC2317 # with_each_compiler calls each test's check

load ../../helpers

# with_each_compiler FUNCTION: runs it with $COMPILER set.
with_each_compiler() {
	for COMPILER in $(matrix gcc clang); do
		echo "$COMPILER"
		"$1"
	done
}

# build SOURCE... [FLAGS...]: into ./program.
build() {
	"$COMPILER" -O2 -g -fomit-frame-pointer -fno-optimize-sibling-calls -I"$WORKLOADS" -o program "$@"
}

record() {
	mx collect -q -p 0.5 -O run ./program "$@"
	folded run.er -name short >stacks
}

# is_only_in FUNCTION STACK: some stacks have the function, and they all begin so. Both are regexes.
is_only_in() {
	grep -E "(^|;)($1)[; ]" stacks >found
	run -1 grep -Ev "^$2[; ]" found
}

is_whole() {
	has_share run.er '<Truncated-stack>' '<=0.3' -filters "!($(among '.*execve.*'))"
}

@test "hand-written assembly is under its caller, whatever its CFI says" {
	check() {
		build "$BATS_TEST_DIRNAME"/{assembly.c,routines.S}
		record
		for routine in without_cfi with_false_cfi with_saved_pointer with_red_zone with_computed_jump; do
			is_only_in "$routine" "_start;.*;main;call_$routine;$routine"
		done
		is_only_in with_varying_frame '(<Truncated-stack>|_start;.*;main;call_with_varying_frame);with_varying_frame'
		is_only_in helper '_start;.*;main;call_with_saved_pointer;with_saved_pointer;helper'
	}
	with_each_compiler check
}

@test "so is GMP's" {
	check() {
		build "$WORKLOADS/bignum.c" -lgmp
		record 0.5
		is_whole
		is_only_in '__gmp[^;]*' '(_start;.*;main;calculate|<Truncated-stack>)'
	}
	with_each_compiler check
}

@test "on musl, stacks are whole in main, a thread and a signal handler, linked either way" {
	command -v musl-gcc >/dev/null || skip "musl-gcc is not installed"
	for linking in $(matrix -pie -static); do
		COMPILER=musl-gcc build "$WORKLOADS/chores.c" -fPIE "$linking"
		record 0.5
		is_whole
		is_only_in in_handler '_start;.*;main;raise;.*in_handler'
		for caller in in_thread in_handler; do
			has_share run.er "$caller" 33.3
		done
	done
}

@test "a fiber's stack is whole at its first function" {
	check() {
		build "$BATS_TEST_DIRNAME/fibers.c"
		record
		is_only_in in_context '([^;]*(start_context|libc)|<Truncated-stack>)[^;]*(;[^;]*)?;in_context'
		has_share run.er '<Truncated-stack>' '<=7'
		is_only_in on_bare_stack on_bare_stack
		is_only_in work '([^;]*;in_context|on_bare_stack);work'
	}
	with_each_compiler check
}

@test "an exception on its way to a handler gives no impossible stack" {
	check() {
		build "$BATS_TEST_DIRNAME/raising.cc" -lstdc++
		record
		is_only_in inner '_start;.*;main;outer;middle;inner'
		run -1 grep -E '(inner|middle|outer);(.*;)?\1[; ]' stacks
		is_whole
	}
	with_each_compiler check
}

@test "with a program's CFI taken away, walks agree with it or give up" {
	check() {
		build "$WORKLOADS/chores.c" -pthread
		run -0 "$BUILD/testsuite/tools/without-cfi" 5000 ./program 300
		holds "$(printed samples) == 5000"
		has_count "$(printed wrong)" '<=0.2'
		has_proportion "$(printed whole)" 5000 '>=83'
	}
	with_each_compiler check
}
