#!/usr/bin/env bats
# Several threads walk the stacks, and find what one would.

load ../../helpers

# shared EXPERIMENT [THREADS]: the number of samples that the threads walked.
shared() {
	mx display -header "$1" | sed -En "s/.* ${2:-3} threads shared the walking of ([0-9]+) of.*/\1/p" | grep .
}

agrees() {
	holds "$(shared "$@") > 100"
	contains "$(mx display -header "$1")" "one thread found other frames for 0 of those"
}

@test "native stacks, through forks and threads, are those that one thread finds" {
	compile novel.c
	mx collect -q -o run --walkers 3 --verify-walkers -p 0.25 ./novel stop 30 400 >truth 3>&- &
	started $!
	has_worked() { awk '$2 > 0.4 { found = 1 } END { exit !found }' truth; }
	eventually has_worked
	touch stop
	wait $!
	agrees run.er
}

@test "so are those of Java, while classes are unloaded" {
	local jdk
	jdk=$("$TOP/scripts/find-jdks" | tail -n 1)
	[[ $jdk ]] || skip "no JDK was found"
	"$jdk/bin/javac" -J-XX:TieredStopAtLevel=1 -d . "$TOP"/testsuite/features/java/{Churn,Work000}.java
	mx collect -q -a off -o run --walkers 3 --verify-walkers -p 0.25 "$jdk/bin/java" -XX:+UseSerialGC -cp . Churn .
	agrees run.er
}

@test "an ordinary user's samples are recorded with the frames that the threads found" {
	become_user
	compile spin.c
	as_user mx collect -q -o run --walkers 3 -p 0.5 ./spin 0.3
	holds "$(shared run.er) > 100"
	has_share run.er main '>=97'
}

@test "with 64 CPUs, there are 16 walkers, which take samples that have queued up" {
	# An ordinary user's rings hold too few samples.
	needs_root
	needs_plain_build "no other library can be preloaded"
	compile many-cpus.c -shared -fPIC
	compile spin.c
	LD_PRELOAD=./many-cpus mx collect -o run --verify-walkers -p 0.25 env -u LD_PRELOAD ./spin 60 2>messages 3>&- &
	local recorder=$! program
	program=$(recorded_pid messages)
	started "$recorder" "$program"
	eventually has_used "$program" 0.3
	(($(jq .host.usable_cpus run.er/experiment.json) == 64)) || skip "a cgroup allows fewer CPUs"
	kill -STOP "$recorder"
	eventually has_used "$program" "$(calculate "$(cpu_time "$program") + 0.1")"
	kill -CONT "$recorder"
	kill -KILL "$program"
	wait "$recorder" || (($? == 137))
	agrees run.er 16
}

@test "the number of walkers is checked, and an ambiguous prefix lists its candidates" {
	for count in 0 65 some; do
		run -125 mx collect --walkers "$count" true
		contains "$output" "expected auto, or 1 to 64"
	done
	run -0 mx collect -n --walkers auto true
	run -125 mx collect -n --wa true
	contains "$output" --wait-all
	contains "$output" --walkers
}
