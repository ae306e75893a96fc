#!/usr/bin/env bats
# Native stacks reach main, or say that they are truncated.
# Runs alone: a deep stack is whole only if a reader gets its CPU at once.

load ../../helpers

# record_in PLACE [FLAGS OF THE LIBRARY...]
record_in() {
	cc -O0 -shared -fPIC -fno-asynchronous-unwind-tables -o libbare.so "$BATS_TEST_DIRNAME/bare.c" "${@:2}"
	compile leaves.c -L. -lbare "-Wl,-rpath,$PWD"
	mx collect -q -p 0.5 -o leaves ./leaves "$1"
}

reaches_main_through() {
	holds "$(sampled_share leaves.er main) > 98"
	holds "$(sampled_share leaves.er "$1") > 98"
}

@test "a thousand frames of 200 bytes are under main" {
	become_user
	compile deep.c
	for prefix in env as_user; do
		"$prefix" mx collect -q -o "$prefix" ./deep 1000 200 4
		holds "$(sampled_share "$prefix.er" main) >= 99"
		holds "$(share "$prefix.er" main) + $(share "$prefix.er" '<Kernel>') >= 95"
		[[ $(folded "$prefix.er" | grep ';bottom ' | grep main | tr ';' '\n' | grep -c descend) -ge 1001 ]]
	done
}

@test "a stack past the limit of depth says that it is truncated" {
	compile deep.c
	run -0 mx collect -o deep ./deep 40000 1
	within 3 "$(total deep.er)" 1
	holds "$(sampled_share deep.er '<Truncated-stack>') > 80"
}

@test "from a PLT entry" {
	record_in plt
	reaches_main_through in_plt
	holds "$(inclusive leaves.er empty@plt) > 0"
}

@test "from the vDSO" {
	record_in vdso
	reaches_main_through in_vdso
	run -0 mx display -name short:soname -functions leaves.er
	contains "$output" vdso]
}

@test "from vfork, in parent and child" {
	needs_root
	record_in vfork
	run -0 folded leaves.er
	contains "$output" ";main;in_vfork;vfork"
	run -1 grep -Ev '^<Truncated-stack>|;main;in_vfork' < <(grep vfork <<<"$output")
}

@test "from a signal handler" {
	record_in handler
	reaches_main_through handler
}

@test "from a signal handler on a stack of its own" {
	record_in alternate_stack
	reaches_main_through in_alternate_stack
}

@test "from code with frame pointers and no CFI" {
	record_in frame_pointers -fno-omit-frame-pointer
	reaches_main_through in_frame_pointers
	contains "$(folded leaves.er)" "main;in_frame_pointers;spin_without_cfi;inner_without_cfi "
}

@test "from code with .debug_frame alone" {
	record_in frame_pointers -g -fomit-frame-pointer
	reaches_main_through spin_without_cfi
}

@test "from code with neither CFI nor frame pointers" {
	record_in frame_pointers -fomit-frame-pointer
	reaches_main_through spin_without_cfi
}

@test "two short chains that alternate never mix" {
	compile alternate.c
	mx collect -q -p 0.25 -o alternate ./alternate 2 20
	near "$(share alternate.er left_top)" "$(share alternate.er right_top)" 25
	run -1 grep -E 'left_.*right_|right_.*left_' < <(folded alternate.er)
}

@test "nor do two that are deeper than perf's copy, for any user and without perf" {
	become_user
	compile alternate.c
	local mixed='FNAME("left_.*") SOME IN STACK && FNAME("right_.*") SOME IN STACK'
	for prefix in env as_user confined; do
		"$prefix" mx collect -q -o "$prefix" ./alternate 600 300000
		holds "$(inclusive "$prefix.er" left_top) > 0 && $(inclusive "$prefix.er" right_top) > 0"
		holds "$(total "$prefix.er" -filters "$mixed") == 0"
	done
}

@test "after the main thread has exited, launched or attached" {
	compile headless.c
	mx collect -q -o launched ./headless 1
	holds "$(sampled_share launched.er survivor) > 95"
	./headless 60 3>&- &
	started $!
	eventually has_state $! Z
	mx collect -q -o attached -t 1 -P $!
	holds "$(sampled_share attached.er survivor) > 95"
}
