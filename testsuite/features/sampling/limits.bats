#!/usr/bin/env bats
# With little locked memory or few descriptors, mx still records, and stacks are whole.
# Runs alone: the tests share one user's locked memory, and a reader needs its CPU at once.

load ../../helpers

setup() {
	become_user
	compile deep.c
}

# limited LIMIT VALUE COMMAND...: as an ordinary user, under that hard limit of ulimit's.
limited() {
	# shellcheck disable=SC2016
	as_user bash -c 'ulimit "$1" "$2" && exec "${@:3}"' bash "$@"
}

# is_whole EXPERIMENT ROOT
is_whole() {
	holds "$(share "$1" "$2") > 90"
}

@test "with no locked memory of its own" {
	limited -l 0 mx collect -q -o tight ./deep 100 200
	within 3 "$(total tight.er)" 1
	is_whole tight.er main
}

@test "many ranks share one user's locked memory" {
	local ranks=() rank
	for rank in {1..8}; do
		limited -l 64 mx collect -q -o "rank-$rank" ./deep 100 200 3>&- &
		ranks+=($!)
	done
	for rank in {1..8}; do
		wait "${ranks[rank - 1]}"
		within 5 "$(total "rank-$rank.er")" 1
		holds "$(share "rank-$rank.er" main) > 50"
	done
}

@test "with few descriptors" {
	limited -n 40 mx collect -q -o few ./deep 400 400
	within 3 "$(total few.er)" 1
	is_whole few.er main
}

@test "an attach to more threads than there are descriptors, by perf and by ptrace" {
	compile crowd.c
	as_user sh -c 'echo $$ >pid; exec ./crowd 1000' >said 3>&- &
	eventually test -s said
	started "$(<pid)"
	for capture in perf ptrace; do
		limited -n 500 mx collect -q --capture "$capture" -t 2 -o "$capture" -P "$(<pid)"
		is_whole "$capture.er" busy
		[[ $(jq -r .settings.capture "$capture.er/experiment.json") == "$capture" ]]
	done
}

@test "200 threads under ulimit -n 64 and -l 0" {
	compile ordeals.cc -ldl -Wl,-z,now
	for user in as_user confined; do
		run -0 "$user" bash -c 'ulimit -n 64 -l 0 && exec mx collect -q -p hi -O limited ./ordeals threads'
		[[ ${lines[1]} == ok ]]
		within 5 "$(total limited.er)" "$(printed cpu)"
		[[ $user == confined ]] || holds "$(or_zero share limited.er '<Unsampled>') < 90"
	done
}
