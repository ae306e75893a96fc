#!/usr/bin/env bats
# mx collect -P.

load ../../helpers

# start COMMAND...: sets $program once the command has used some CPU time.
start() {
	"$@" >/dev/null 3>&- &
	program=$!
	started "$program"
	eventually has_used "$program" 0.3
}

@test "an attach records all threads from then on, and ends with the program" {
	compile split.c
	start ./split 2 1
	mx collect -q -o attached -P "$program"
	holds "$(total attached.er) < 1.75"
	within 5 "$(inclusive attached.er thirty)" 0.6
	within 10 "$(inclusive attached.er ten)" 0.2
	holds "$(total attached.er -thread_select /worker-1/) > 0.35"
}

@test "an attach follows threads that start during it, each once" {
	compile split.c
	start ./split 100000 0.002
	mx collect -q -o attached -t 0.5 -P "$program"
	holds "$(inclusive attached.er worker) > 0.1 && $(total attached.er) < 1.1"
	kill -0 "$program"
}

@test "an attach takes in the children that a process has, unless -F is off" {
	compile spin.c
	sh -c './spin 60 & echo $! >pid; wait' 3>&- &
	local shell=$!
	eventually test -s pid
	started "$shell" "$(<pid)"
	mx collect -q -o tree -t 0.3 -P "$shell"
	mx collect -q -o alone -t 0.3 -F off -P "$shell"
	holds "$(share tree.er spin) > 90"
	[[ $(total alone.er) == 0 ]]
}

@test "an ordinary user attaches to a deleted program, and an interrupt leaves it running" {
	become_user
	compile spin.c
	as_user sh -c 'echo $$ >pid; exec ./spin 60' 3>&- &
	eventually test -s pid
	started "$(<pid)"
	eventually has_used "$(<pid)" 0.1
	rm spin
	run -0 as_user timeout --preserve-status --signal=INT 0.5 mx collect -o attached -P "$(<pid)"
	holds "$(share attached.er spin) > 90"
	has_state "$(<pid)" R
}

@test "an attach that can't be made says why" {
	true &
	local gone=$!
	wait "$gone"
	run -125 mx collect -P "$gone"
	contains "$output" "no such process"
	compile split.c
	start ./split 2 60
	local threads=("/proc/$program/task/"*) thread
	for thread in "${threads[@]##*/}"; do
		((thread == program)) || break
	done
	run -125 mx collect -P "$thread"
	contains "$output" "a thread of process $program"
	[[ ! -e test.1.er ]]
}

@test "another user's process is refused" {
	needs_root
	become_user
	compile spin.c
	start ./spin 60
	run -125 as_user mx collect -P "$program"
	contains "$output" "belongs to another user"
}
