#!/usr/bin/env bats
# Go programs, from the Go on PATH, and with MX_TEST_MATRIX=1 from the newer one that CI installs.

load ../../helpers
load ../folded

# Builds each program once with each Go, where every user can read it. It needs no network.
setup_file() {
	local go name newer=${MX_JDK_CACHE:-/var/cache/mx}/go/bin/go
	PROGRAMS=$(mktemp -d /tmp/mx-go.XXXXXX)
	export PROGRAMS GOPROXY=off GOTOOLCHAIN=local GOFLAGS=-buildvcs=false CC=gcc
	cd "$BATS_TEST_DIRNAME/cgo" || return
	for go in $(matrix go "$newer"); do
		command -v "$go" >/dev/null || continue
		name=$PROGRAMS/$("$go" env GOVERSION)
		"$go" build -o "$name.plain" ../work.go
		"$go" build -o "$name.stripped" -ldflags='-s -w' ../work.go
		CGO_ENABLED=1 "$go" build -o "$name.cgo" .
	done
	# The system's linker leaves the table in no section of its own.
	! command -v go >/dev/null ||
		go build -o "$PROGRAMS/external.pie" -buildmode=pie -ldflags='-s -w -linkmode=external' ../work.go
	chmod -R a+rX "$PROGRAMS"
}

teardown_file() {
	rm -rf "$PROGRAMS"
}

# The least percentage of samples for which mx can hold the thread, on a busy machine too.
HELD=$((EUID ? 15 : 40))

needs_go() {
	command -v go >/dev/null || skip "go was not found"
}

# line_of COMMENT
line_of() {
	grep -n "// $1\$" "$BATS_TEST_DIRNAME/work.go" | cut -d : -f 1
}

# record [WRAPPER] PROGRAM ARGUMENT...: makes run.er, and exports its stacks.
record() {
	local wrapper=()
	[[ $1 == /* ]] || { wrapper=("$1") && shift; }
	"${wrapper[@]}" mx collect -q -p 0.5 -O run.er "$@"
	export_stacks run.er
}

@test "names, inlined functions and lines, with or without symbols and DWARF" {
	needs_go
	for program in "$PROGRAMS"/*.{plain,stripped,pie}; do
		record "$program" plain 0.15
		has_stack_share long '^runtime.goexit;runtime.main;main.main;main.outer;main.cold[; ]' '>=80'
		has_stack_share long ';main.cold;main.middle;main.inner[; ]' '>=10'
		run -0 mx display -lines run.er
		contains "$output" "main.inner, line $(line_of 'the hot line') in \"work.go\""
		contains "$output" "main.middle, line $(line_of 'the call of inner') in \"work.go\""
		contains "$output" "main.outer, line $(line_of 'the call of cold') in \"work.go\""
		contains "$(mx display -source main.inner run.er)" 'sink += i*i'
	done
}

# chains PROGRAM: the distinct chains of lines in all of its Go code.
chains() {
	"$BUILD/testsuite/unit/symbol/list-names" "$1" --lines >names
	grep -oE '( /[^ ]*\.go:[0-9]+)+$' names | sort -u
}

@test "a stripped program has the lines that DWARF gives, and one row for each function" {
	needs_go
	for program in "$PROGRAMS"/*.stripped; do
		objcopy --rename-section=.{noptrdata,go.module}=.hidden "${program%.*}.plain" without-table
		chains without-table >from-dwarf
		chains "$program" >from-table
		run -1 grep '#2' names
		holds "$(grep -c ' .* ' from-table) > 3000"
		# DWARF also has lines for the padding between functions.
		holds "$(comm -3 from-dwarf from-table | wc -l) < 10"
	done
}

@test "stacks are whole in the scheduler, the collector and on the system stack" {
	needs_go
	for program in "$PROGRAMS"/*.stripped; do
		record "$program" busy 0.5
		has_stack_share long '^runtime\.(goexit|mstart|rt0_go|mcall|morestack|systemstack|sigtramp)[; ]' '>=95'
		has_stack long '^runtime.mcall;.*runtime.schedule'
		has_stack long '^runtime.systemstack;.*runtime.gcDrain'
		has_stack_share long '^runtime.goexit;main.busy.func1;main.tree' '>=95' 'main\.tree'
	done
}

@test "so they are while a child is started" {
	needs_go
	needs_root
	for program in "$PROGRAMS"/*.stripped; do
		record "$program" spawn 0.2
		has_stack_share long '^runtime.goexit;runtime.main;main.main;main.spawn;' '>=80' 'syscall.rawVforkSyscall;'
	done
}

@test "a goroutine's stack that is deeper than a sample's copy" {
	needs_go
	for program in "$PROGRAMS"/*.stripped; do
		record "$program" deep 0.4
		has_stack_share long '^runtime.goexit;runtime.main;main.main;.*main.descend;main.outer' ">=$HELD"
	done
}

@test "the clock, which Go reads on the system stack, has its callers" {
	needs_go
	become_user
	for program in "$PROGRAMS"/*.stripped; do
		record as_user "$program" clock 0.4
		has_stack_share long '^runtime.goexit;runtime.main;main.main;main.clock;time.Now;' '>=15' ';time\.now'
	done
}

LEFT='^runtime.goexit;runtime.main;main.main;main.left;main._Cfunc_for_left;[^_]*;for_left;'
RIGHT='^runtime.goexit;main.main.func1;main.right;main._Cfunc_for_right;[^_]*;for_right;'
CALLBACK=$RIGHT'.*;main.calledBack;main._Cfunc_for_callback;[^_]*;for_callback;'

# Each stack with the program's work in it is the true one, or says that it is truncated.
has_no_false_callers() {
	local whole="($LEFT|$RIGHT|$CALLBACK)spin|$CALLBACK.*;main.calledBackAgain"
	grep -E ';spin|;main.calledBackAgain' long >work
	run -1 grep -Ev "^<Truncated-stack>;|$whole" work
}

@test "C code has the Go callers of its instant, and Go code its C callers" {
	needs_go
	for program in "$PROGRAMS"/*.cgo; do
		record "$program"
		has_no_false_callers
		has_stack_share long "${LEFT}spin" ">=$HELD" ';for_left;spin'
		has_stack_share long "${RIGHT}spin" ">=$HELD" ';for_right;spin'
		has_stack_share long "${CALLBACK}spin" ">=$HELD" ';for_callback;spin'
		has_stack_share long "$CALLBACK" ">=$HELD" ';main.calledBackAgain'
	done
}

@test "without perf, neither has false ones" {
	needs_go
	become_user
	for program in "$PROGRAMS"/*.cgo; do
		record confined "$program"
		has_no_false_callers
	done
}
