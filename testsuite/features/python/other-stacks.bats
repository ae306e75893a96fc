#!/usr/bin/env bats
# Python among greenlets, trampolines and code without a name.

load ../../helpers
load python

setup_file() {
	find_pythons
}

has_greenlets() {
	"$PYTHON" -c 'import greenlet' 2>/dev/null || return 0
	ran=yes
	mx collect -q -O green "$PYTHON" "$BATS_TEST_DIRNAME/green.py"
	export_stacks green.er
	holds "$(weight user '^[^;]*;job;spin[ ;]') > 0.1 && $(weight user '^<module>;spin[ ;]') > 0.1"
	has_no_stack user 'bootstrap;<module>|<module>;.*bootstrap'
	has_no_stack user '(descend|Py_RunMain|_switch).*;job;spin'
	holds "$(weight user '^<Truncated-stack>.*;job;spin') < 0.02"
}

@test "a greenlet's stack is whole from its own start" {
	on_each_python has_greenlets
	[[ ${ran:-} ]] || skip "no Python has greenlet"
}

has_trampolines() {
	"$PYTHON" -X perf -c 'import sys; sys.exit(not sys.is_stack_trampoline_active())' 2>/dev/null || return 0
	ran=yes
	mx collect -O keyed "$PYTHON" -X perf "$BATS_TEST_DIRNAME/keyed.py" 2>said
	rm -f "/tmp/perf-$(recorded_pid said).map"
	export_stacks keyed.er
	holds "$(weight user '^<module>;main;key[ ;]') > 0.2"
	has_no_stack expert 'py::key[^;]*;key;'
}

@test "the trampolines of -X perf change no stack" {
	on_each_python has_trampolines
	[[ ${ran:-} ]] || skip "no Python has -X perf"
}

has_unnamed_code() {
	mx collect -q -O unnamed "$PYTHON" "$BATS_TEST_DIRNAME/unnamed.py"
	export_stacks unnamed.er
	holds "$(weight user ';caller;(.*;)?<Unknown>[ ;]') > 0.1 && $(weight user ';caller [0-9]') < 0.05"
}

has_own_jit() {
	PYTHON_JIT=1 "$PYTHON" -c 'import sys; sys.exit(not sys._jit.is_enabled())' 2>/dev/null || skip "it has no JIT"
	PYTHON_JIT=1 mx collect -q -O jit "$PYTHON" "$BATS_TEST_DIRNAME/keyed.py"
	export_stacks jit.er
	has_stack user ';main;key [0-9]'
	has_no_stack user ';key;<Unknown>'
}

@test "the code of Python's own JIT is that of its function" {
	on_newest_python has_own_jit
}

@test "code without a name is not its caller's own time" {
	on_newest_python has_unnamed_code
}
