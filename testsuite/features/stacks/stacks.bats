#!/usr/bin/env bats
# Native stacks reach main, or say that they are truncated.
# Not sanitized: its time goes to statistics.

load ../../helpers
load deep

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	make_library
	compile leaves.c -L. -lbare
}

# make_library [FLAGS...]
make_library() {
	cc -O0 -shared -fPIC -fno-asynchronous-unwind-tables -o libbare.so "$BATS_TEST_DIRNAME/bare.c" "$@"
}

# record_in PLACE [FLAGS OF THE LIBRARY...]
record_in() {
	make_library "${@:2}"
	LD_LIBRARY_PATH=$PWD mx collect -q -p 0.25 -o leaves "$BATS_FILE_TMPDIR/leaves" "$1"
}

# The rest is the start of the process.
reaches_main_through() {
	has_share leaves.er "$1" '>=98'
	has_share leaves.er main '>=98'
}

@test "a thousand frames of 200 bytes are under main" {
	become_user
	compile deep.c
	for prefix in env as_user; do
		AMONG=main enough_samples 10 deep.er "$prefix" mx collect -q -p hi -O deep ./deep 1000 200 0.4
		is_whole deep.er main "$prefix"
		[[ $(folded deep.er | grep ';bottom ' | grep main | tr ';' '\n' | grep -c descend) -ge 1001 ]]
		rm -r deep.er
	done
	is_quiet || return 0
	as_user mx collect -q -o long ./deep 1000 200 4
	has_share long.er main '>=99.5'
	holds "$(unsampled_share long.er) < 5"
}

@test "a stack past the limit of depth says that it is truncated" {
	compile deep.c
	compile charged.c
	enough_samples 20 deep.er run -0 mx collect -O deep ./charged ./deep 40000 1 0.5
	has_share deep.er '<Truncated-stack>' '>=90'
	within 3 "$(total deep.er)" "$(printed cpu)"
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
	mx collect -q -p 0.25 -o alternate ./alternate 2 20 0.4
	# The same instructions at other addresses may take three times as long.
	has_share alternate.er left_top '>=10'
	has_share alternate.er right_top '>=10'
	run -1 grep -E 'left_.*right_|right_.*left_' < <(folded alternate.er)
}

@test "nor do two that are deeper than perf's copy, for any user and without perf" {
	become_user
	compile alternate.c
	local mixed='FNAME("left_.*") SOME IN STACK && FNAME("right_.*") SOME IN STACK'
	for prefix in $(matrix as_user env confined); do
		AMONG='(left|right)_top' enough_samples 30 "$prefix.er" "$prefix" mx collect -q -p hi -O "$prefix" ./alternate 600 300000 0.4
		holds "$(inclusive "$prefix.er" left_top) > 0 && $(inclusive "$prefix.er" right_top) > 0"
		holds "$(total "$prefix.er" -filters "$mixed") == 0"
	done
}

@test "after the main thread has exited, launched or attached" {
	compile headless.c
	AMONG=survivor enough_samples 10 launched.er mx collect -q -p hi -O launched ./headless 0.3
	is_whole launched.er survivor env
	./headless 60 3>&- &
	local program=$!
	started "$program"
	eventually has_state "$program" Z
	record_attached() { attach env "$program" "$1" -p hi -O attached; }
	AMONG=survivor enough_samples 10 attached.er record_attached 0.3
	is_whole attached.er survivor env
}
