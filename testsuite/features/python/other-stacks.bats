#!/usr/bin/env bats
# Python among greenlets, trampolines and code without a name.

load ../../helpers
load python

setup_file() {
	find_pythons
}

has_greenlets() {
	mx collect -q -p 0.5 -O green "$PYTHON" "$BATS_TEST_DIRNAME/green.py"
	export_stacks green.er
	has_stack_share user '^[^;]*;job;spin[ ;]' '>=35' ';spin[ ;]'
	has_stack_share user '^<module>;spin[ ;]' '>=35' ';spin[ ;]'
	has_no_stack user 'bootstrap;<module>|<module>;.*bootstrap'
	has_no_stack user '(descend|Py_RunMain|_switch).*;job;spin'
	has_stack_share user '^<Truncated-stack>' '<=3' ';job;spin'
}

@test "a greenlet's stack is whole from its own start" {
	on_each_python has_greenlets 'import greenlet'
}

has_trampolines() {
	mx collect -p 0.5 -O keyed "$PYTHON" -X perf "$BATS_TEST_DIRNAME/keyed.py" 2>said
	rm -f "/tmp/perf-$(recorded_pid said).map"
	export_stacks keyed.er
	has_stack_share user '^<module>;main;key[ ;]' '>=80' '(;main|;key)[ ;]'
	has_no_stack expert 'py::key[^;]*;key;'
}

@test "the trampolines of -X perf change no stack" {
	on_each_python has_trampolines 'import os, sys; sys.activate_stack_trampoline("perf"); os.remove(f"/tmp/perf-{os.getpid()}.map")'
}

has_unnamed_code() {
	mx collect -q -p 0.5 -O unnamed "$PYTHON" "$BATS_TEST_DIRNAME/unnamed.py"
	export_stacks unnamed.er
	has_stack_share user ';caller;(.*;)?<Unknown>[ ;]' '>=90' ';caller[ ;]'
}

has_own_jit() {
	PYTHON_JIT=1 mx collect -q -p 0.5 -O jit "$PYTHON" "$BATS_TEST_DIRNAME/keyed.py"
	export_stacks jit.er
	has_stack user ';main;key [0-9]'
	has_no_stack user ';key;<Unknown>'
}

@test "the code of Python's own JIT is that of its function" {
	on_newest_python has_own_jit 'import sys; assert sys._jit.is_available()'
}

@test "code without a name is not its caller's own time" {
	on_newest_python has_unnamed_code
}
