#!/usr/bin/env bats
# Text that a program has copied to other memory at the same address, as for huge pages.

load ../../helpers

build() {
	"$1" -O1 -g -I"$WORKLOADS" -o mover "$BATS_TEST_DIRNAME/mover.c" "${@:2}"
}

is_named() {
	folded a.er >stacks
	has_time a.er leaf 0.3
	has_share a.er _start '>=99' -filters "$(among leaf)"
	contains "$(<stacks)" ';main;work;leaf'
	lacks "$(<stacks)" 'work;<Unknown>'
}

@test "it keeps its names and stacks" {
	become_user
	build gcc
	as_user mx collect -q -O a ./mover same
	is_named
	build clang -no-pie
	as_user mx collect -q -O a ./mover same
	is_named
}

@test "also if it moved before mx attached" {
	mkfifo go
	for compiler in $(matrix gcc clang); do
		build "$compiler"
		./mover same "$compiler.moved" <go 3>&- &
		started $!
		exec 8>go
		eventually test -e "$compiler.moved"
		mx collect -O a -P $! 2>"$compiler.said" 3>&- 8>&- &
		recorded_pid "$compiler.said"
		echo >&8
		wait $!
		is_named
	done
}

@test "other code at its address does not get them" {
	build gcc
	mx collect -q -O a ./mover other
	holds "$(metric a.er e.totalcpu '<Unknown>') > 0.02"
	absent a.er spin
}
