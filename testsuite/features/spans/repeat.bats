#!/usr/bin/env bats
# mx collect --repeat.
load ../../helpers
load ../display/common

# has_runs COUNT: a.er opens with that many.
has_runs() {
	yields '.rows | length' -experiment_list a.er <<<"$1"
}

@test "each run is an experiment of one group, and reads its input from the start" {
	echo line >input
	run -0 --separate-stderr mx collect --repeat 3 -o 'a' cat <input
	equal "$output" $'line\nline\nline'
	# shellcheck disable=SC2154
	equal "$(grep -c 'next: .* a.er$' <<<"$stderr")" 1
	has_runs 3
	equal "$(find a.er -perm /077 -prune -name a.er)" ''
	run -125 mx collect --repeat 2 -o a true
	mx collect -q --repeat 2 -O a true
	has_runs 2
	equal "$(echo a.er*)" a.er
}

@test "a run that fails is kept and told of, and one that can't start loses nothing" {
	run -3 mx collect -q --repeat 3 -o a sh -c '[ -e ran ] || { touch ran; exit 3; }'
	contains "$output" 'run 1 ended with status 3'
	has_runs 3
	run -127 mx collect -q --repeat 2 -O a ./missing
	has_runs 3
	run -125 mx collect --repeat 0 true
	contains "$output" 'expected 1 to 1000 runs'
	run -125 mx collect --repeat 2 -P $$
}

@test "the run in progress opens, takes marks and pauses, and is the last after a signal" {
	mx collect -q --repeat 5 -o a sh -c '[ ! -e ran ] || { touch second; exec sleep 60; }; touch ran' 3>&- &
	local recorder=$! status=0
	started "$recorder"
	eventually test -e second
	has_runs 2
	mx mark here
	mx pause "$recorder"
	yields '.rows[] | [.expid, .name]' -marks a.er <<<'[2,"here"]'
	kill -TERM "$recorder"
	wait "$recorder" || status=$?
	equal "$status" 143
	has_runs 2
}

@test "signals for marks end no run, whenever they come, and the program has none blocked" {
	mx collect -q --repeat 6 -l USR1 -o a grep SigBlk /proc/self/status >blocked 3>&- &
	local recorder=$!
	started "$recorder"
	eventually test -s blocked
	while kill -USR1 "$recorder" 2>/dev/null; do sleep 0.005; done
	wait "$recorder"
	has_runs 6
	equal "$(sort -u blocked)" "$(grep SigBlk /proc/self/status)"
}
