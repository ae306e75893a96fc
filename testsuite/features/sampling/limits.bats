#!/usr/bin/env bats
# With little locked memory or few descriptors, mx still records, and stacks are whole.
# Not sanitized: the sanitizers need descriptors of their own.

load ../../helpers
load ../stacks/deep

# Locked memory is counted by user, so these tests have one of their own.
export USER_ID=65533

setup() {
	become_user
	compile deep.c
	compile charged.c
}

# limited LIMIT VALUE COMMAND...: as an ordinary user, under that hard limit of ulimit's.
limited() {
	# shellcheck disable=SC2016
	as_user bash -c 'ulimit "$1" "$2" && exec "${@:3}"' bash "$@"
}

@test "with no locked memory of its own" {
	run -0 limited -l 0 mx collect -q -o tight ./charged ./deep 100 200 0.4
	within 3 "$(total tight.er)" "$(printed cpu)"
	has_share tight.er main '>=97'
}

@test "many ranks share one user's locked memory" {
	local ranks=() rank charged=0
	for rank in {1..8}; do
		limited -l 64 mx collect -q -p hi -o "rank-$rank" ./charged ./deep 100 200 0.2 >"said-$rank" 3>&- &
		ranks+=($!)
	done
	for rank in {1..8}; do
		wait "${ranks[rank - 1]}"
		output=$(<"said-$rank")
		holds "$(total "rank-$rank.er") >= 0.95 * $(printed cpu)"
		charged+=" + $(printed cpu)"
	done
	printf '%s\n' rank-*.er >ranks.erg
	# What was printed lacks its printer's exit, which for a single rank can be as much as that.
	within 5 "$(total ranks.erg)" "$charged"
	is_whole ranks.erg main as_user
}

@test "with few descriptors" {
	AMONG=main enough_samples 5 few.er \
		run -0 limited -n 40 mx collect -q -p hi -O few ./charged ./deep 400 400 0.3
	within 3 "$(total few.er)" "$(printed cpu)"
	is_whole few.er main as_user
}

@test "an attach to more threads than there are descriptors, by perf and by ptrace" {
	compile crowd.c
	as_user sh -c 'echo $$ >pid; exec ./crowd 1000' >said 3>&- &
	eventually test -s said
	started "$(<pid)"
	few() { limited -n 500 "$@"; }
	record() { attach few "$(<pid)" "$1" --capture "$capture" -p hi -O "$capture"; }
	for capture in perf ptrace; do
		AMONG=busy enough_samples 2 "$capture.er" record 0.3
		! is_quiet || is_whole "$capture.er" busy as_user
		[[ $(jq -r .settings.capture "$capture.er/experiment.json") == "$capture" ]]
	done
}

@test "200 threads under ulimit -n 64 and -l 0" {
	compile ordeals.cc -ldl -Wl,-z,now
	for user in $(matrix as_user confined); do
		run -0 "$user" bash -c 'ulimit -n 64 -l 0 && exec mx collect -q -p hi -O limited ./ordeals threads'
		[[ ${lines[1]} == ok ]]
		within 5 "$(total limited.er)" "$(printed cpu)"
		[[ $user == confined ]] || holds "$(unsampled_share limited.er) < 90"
	done
}
