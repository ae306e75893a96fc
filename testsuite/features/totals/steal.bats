#!/usr/bin/env bats
# What a hypervisor takes is no CPU time of the program's. steal.c plays one that leaves it 70 %.

load ../../helpers

# record PREFIX ARGUMENT...: the last argument is a command for the shell.
record() {
	needs_plain_build "no other library can be preloaded"
	run -0 "$1" env LD_PRELOAD=./steal mx collect -q -O "$1" "${@:2:$#-2}" \
		env -u LD_PRELOAD sh -c "${*: -1}"
}

setup() {
	become_user
	compile steal.c -shared -fPIC -ldl
}

@test "samples give up the time that was stolen" {
	compile split.c
	for prefix in $(matrix as_user env); do
		record "$prefix" 'exec ./split 2 0.5'
		within 2 "$(total "$prefix.er")" "0.7 * $(printed cpu)"
		has_share "$prefix.er" sixty 60
	done
}

@test "so do threads that end while their process lives on" {
	compile split.c
	record env 'exec ./split 20 0.05'
	within 3 "$(total env.er)" "0.7 * $(printed cpu)"
	has_share env.er sixty 60
	HOLD_UP=1 record env 'exec ./split 40 0.05'
	within 3 "$(total env.er)" "0.7 * $(printed cpu)"
}

@test "so do processes that are gone before their clocks are read" {
	compile spin.c
	compile charged.c
	for prefix in $(matrix as_user env); do
		# shellcheck disable=SC2016
		record "$prefix" './charged sh -c "./spin 0.3; for i in \$(seq 100); do ./spin 0.008; done"'
		within 3 "$(total "$prefix.er")" "0.7 * $(printed cpu)"
	done
}

@test "it is a wait for a CPU, so a thread's life is still accounted for" {
	compile spin.c
	record env -w on 'SPUN=spun exec ./spin 0.5'
	within 3 "$(total env.er)" "0.7 * $(spun)"
	holds "$(metric env.er i.waitcpu spin -metrics i.waitcpu) > 0.125"
	local life
	life=$(metric env.er i.wall '<Total>' -metrics i.wall)
	holds "$life > 0.97 * 0.5"
	holds "$life < 1.02 * $(mx display -printmode json -overview env.er | jq '.rows[0].duration')"
}
