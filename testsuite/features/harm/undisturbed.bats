#!/usr/bin/env bats
# Python behaves as in a bare run, with perf and without. MX_TEST_HARM multiplies the counts.

load ../../helpers

setup() {
	become_user
	cp "$BATS_TEST_DIRNAME/undisturbed.py" .
	compile deny.c
}

# Root's filter, unlike an ordinary user's, leaves set-user-ID programs their privileges.
without_perf() {
	if ((EUID == 0)); then
		./deny setpriv --reuid=65534 --regid=65534 --clear-groups "$@"
	else
		./deny "$@"
	fi
}

# failures PREFIX WHAT COUNT [ARGUMENT]: prints how many there are under mx.
failures() {
	run -0 "$1" mx collect -q -O "$1" /usr/bin/python3 undisturbed.py "$2" $(($3 * ${MX_TEST_HARM:-1})) "${@:4}"
	holds "$(inclusive "$1.er" '<module>' -name short 2>/dev/null) > 0" && printed failures
}

@test "long system calls are not cut short" {
	[[ $(failures as_user calls 200) == 0 ]]
	[[ $(failures without_perf calls 200) == 0 ]]
}

@test "set-user-ID children get their privileges" {
	needs_root
	cc -x c -o privileged - <<<$'#include <unistd.h>\nint main(void) { return geteuid() != 0; }'
	chmod 4755 privileged
	as_user ./privileged || skip "this file system ignores set-user-ID"
	[[ $(failures as_user children 200 ./privileged) == 0 ]]
	[[ $(failures without_perf children 200 ./privileged) == 0 ]]
}

@test "a debugger can attach" {
	[[ $(as_user /usr/bin/python3 undisturbed.py debuggers 1) == 'failures 0 '* ]] ||
		skip "gdb is missing, or may not attach"
	[[ $(failures as_user debuggers 2) == 0 ]]
	# Without perf it is refused during a stop.
	has_proportion "$(failures without_perf tracers 700)" $((700 * ${MX_TEST_HARM:-1})) '<= 2'
}

@test "a kill of mx during a write neither loses nor repeats a byte" {
	local prefix
	for prefix in as_user without_perf; do
		rm -f pid
		# shellcheck disable=SC2016
		"$prefix" sh -c 'echo $$ >pid; exec "$@"' sh mx collect -q -p hi -O killed /usr/bin/python3 -c 'import os
data = memoryview(bytes(256 << 20))
while data: data = data[os.write(1, data):]' |
			{ head -c 200M >/dev/null && kill -KILL "$(<pid)" && wc -c >rest; }
		(($(<rest) == 56 << 20))
	done
}
