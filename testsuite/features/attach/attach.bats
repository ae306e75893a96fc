#!/usr/bin/env bats
# mx collect -P.

load ../../helpers

# start COMMAND...: sets $program once the command has used some CPU time.
start() {
	"$@" >/dev/null 3>&- &
	program=$!
	started "$program"
	eventually has_used "$program" 0.1
}

@test "an attach records all threads from then on, and ends with the program" {
	compile gated.c
	mkfifo gate
	compile charged.c
	./charged ./gated <>gate >waiting 3>&- &
	local charged=$! gated before
	both_wait() { (($(wc -l <waiting) == 2)); }
	eventually both_wait
	gated=$(pgrep -P "$charged")
	started "$gated"
	before=$(cat "/proc/"{"$gated","$charged"}/task/*/schedstat | awk '{ sum += $1 } END { print sum / 1e9 }')
	mx collect -p 0.5 -o attached -P "$gated" 2>messages 3>&- &
	recorded_pid messages
	printf '\n\n' >gate
	wait $! "$charged"
	output=$(<waiting)
	within 3 "$(total attached.er)" "$(printed cpu) - $before"
	within 3 "$(total attached.er -thread_select 2)" 0.2
	has_time attached.er after_gate 0.4
	absent attached.er before_gate
}

@test "an attach follows threads that start during it, each once" {
	compile split.c
	start ./split 100000 0.002
	local before
	before=$(cpu_time "$program")
	attach env "$program" 0.4 -p hi -o attached
	holds "$(total attached.er) > 0.35 && $(total attached.er) < $(cpu_time "$program") - $before + 0.02"
	has_share attached.er worker '>=70'
	kill -0 "$program"
}

@test "an attach takes in the children that a process has, unless -F is off" {
	compile spin.c
	sh -c './spin 60 & echo $! >pid; wait' 3>&- &
	local shell=$!
	eventually test -s pid
	started "$shell" "$(<pid)"
	eventually has_used "$(<pid)" 0.01
	WORKER=$(<pid) attach env "$shell" 0.1 -o tree
	WORKER=$(<pid) attach env "$shell" 0.1 -o alone -F off
	has_share tree.er spin '>=99'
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
	SIGNAL=INT attach as_user "$(<pid)" 0.15 -o attached
	has_share attached.er spin '>=99'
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
