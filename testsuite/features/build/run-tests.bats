#!/usr/bin/env bats
# The test runner, on a project of its own.

load ../../helpers

# feature NAME BODY...: a bats file with one test for each BODY.
feature() {
	local body number=0
	mkdir -p testsuite/features/x
	for body in "${@:2}"; do
		printf '@%s "case %d" {\n%s\n}\n' test $((++number)) "$body"
	done >"testsuite/features/x/$1.bats"
}

# unit NAME BODY: a program with one case.
unit() {
	mkdir -p {.,build}/testsuite/unit/x
	touch "testsuite/unit/x/test-$1.c"
	printf '#!/bin/sh\ncase $* in -l) echo /case ;; *) %s ;; esac\n' "$2" >"build/testsuite/unit/x/test-$1"
	chmod +x "build/testsuite/unit/x/test-$1"
}

run_tests() {
	mkdir -p scripts build
	cp "$TOP/scripts/run-tests" scripts
	env -i PATH="${PATH//"$BATS_LIBEXEC:"/}" MX_TEST_TIMEOUT="${limit:-60}" scripts/run-tests "$@"
}

@test "passes and skips are counted, and skips also by their reason" {
	feature a true 'skip "no moon"' 'skip "no sun"' 'skip "no sun"'
	unit b 'echo ok 1 /case'
	run -0 run_tests
	[[ ${lines[-3]} == *' 2 skipped: no sun' && ${lines[-2]} == *' 1 skipped: no moon' ]]
	[[ ${lines[-1]} == '2 passed, 0 failed, 3 skipped' ]]
}

@test "a failure shows its output, also at the end, and arguments select files" {
	feature good true
	feature bad 'echo evidence; false' true
	run -1 run_tests
	contains "${lines[-3]}" evidence
	contains "${output%%$'\n\n'*}" evidence
	[[ ${lines[-1]} == '2 passed, 1 failed, 0 skipped' ]]
	run -0 run_tests good
	[[ ${lines[-1]} == '1 passed, 0 failed, 0 skipped' ]]
}

@test "a test that fails is run once, and fails the run" {
	feature chancy "echo x >>$PWD/runs; [[ -e $PWD/ran ]] || { touch $PWD/ran; false; }"
	run -1 run_tests
	contains "$output" 'FAIL testsuite/features/x/chancy.bats: case 1'
	[[ ${lines[-1]} == '0 passed, 1 failed, 0 skipped' && $(<runs) == x ]]
}

@test "a crash, a hang, silence and a missing program each fail" {
	unit crash 'echo ok 1 /case; kill -KILL $$'
	unit hang 'exec sleep 60'
	unit silent true
	touch testsuite/unit/x/test-unbuilt.c
	limit=1 run -1 run_tests
	[[ ${lines[-1]} == *', 4 failed, 0 skipped' ]]
}

@test "running no test is a failure" {
	run -1 run_tests
	feature a true
	run -1 run_tests a.bats misspelt
	contains "$output" "no test file matches 'misspelt'"
}
