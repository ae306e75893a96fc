#!/usr/bin/env bats
# -L: the experiment stays below its size, and is true for the time that it keeps.

load ../../helpers

# start COMMAND...: records into run.er until `finish`.
start() {
	"$@" >truth 2>messages 3>&- &
	RECORDER=$!
	started "$RECORDER" "$(recorded_pid messages)"
}

finish() {
	touch stop
	wait "$RECORDER"
}

# kept_from: prints the seconds that were dropped, or 0. Fails if anything else is missing.
kept_from() {
	mx display -header run.er >header 2>&1 || return
	! grep -E 'Damage|missing records' header >&2 || return
	sed -En 's/.*the first ([0-9.]+) s were dropped.*/\1/p' header | grep -m 1 . || echo 0
}

# watch_cuts COUNT KIB: opens and weighs the experiment until it has been cut that often.
watch_cuts() {
	local cuts=0 last=0 now deadline=$((SECONDS + 120))
	while ((cuts < $1)); do
		((SECONDS < deadline)) || fail "only $cuts cuts: $(<messages)" || return
		# Under the lock that readers take, du meets no half of a cut.
		holds "$(flock -s run.er/experiment.json du -sk run.er | cut -f 1) <= $2"
		now=$(kept_from)
		[[ $now == "$last" ]] || cuts=$((cuts + 1))
		last=$now
		sleep 0.05
	done
}

@test "the newest stacks, threads and processes stay, and their total is true" {
	compile novel.c
	start mx collect -o run -L 1 -a off -p 0.5 -w on ./novel stop 60 800
	watch_cuts 2 1024
	finish
	local from
	from=$(kept_from)
	contains "$(<messages)" "mx dropped the first $from s"
	grep -Eq 'with [1-9][0-9]* samples and [1-9][0-9]* ended processes' header
	near "$(total run.er)" "$(used_by run.er 1000) - $(used_by run.er "$from")" "0.03 + $(total run.er) / 20"
	holds "$(total run.er -time_select "0-$(calculate "$from - 0.002")s") == 0"
	has_share run.er run_chains '>=80'
	# It has waited in one stack since before the cut.
	holds "$(metric run.er i.wait lie_idle) > 0"
}

@test "after a kill of an ordinary user's mx, it opens and is below the limit" {
	become_user
	compile novel.c
	# Each process takes some blocks, and those of one late round must fit in the limit.
	start as_user sh -c 'echo $$ >pid; exec mx collect -o run -L 1M ./novel stop 60 1600'
	watch_cuts 1 1024
	kill -KILL "$(<pid)"
	wait "$RECORDER" || true
	touch stop
	holds "$(kept_from) > 0"
	contains "$(<header)" unfinished
	holds "$(du -sk run.er | cut -f 1) <= 1024"
	holds "$(inclusive run.er run_chains) > 0"
}

@test "Java methods and compiled code keep their names across cuts" {
	local jdk
	jdk=$("$TOP/scripts/find-jdks" | tail -n 1)
	[[ $jdk ]] || skip "no JDK was found"
	"$jdk/bin/javac" -g -d classes "$WORKLOADS/Endless.java" "$TOP"/testsuite/features/java/{Churn,Work000}.java
	start mx collect -o run -L 1 -p 0.2 "$jdk/bin/java" -XX:+UseSerialGC -Xmx64m -cp classes Endless classes stop 100
	watch_cuts 2 1024
	finish
	holds "$(kept_from) > 0"
	contains "$(<header)" "not archived"
	holds "$(inclusive run.er Endless.descend) > 0.5 * $(total run.er -filters 'THRID IN TNAME("W[0-9]+")')"
	mx display -name short -functions -compilations run.er >listing 2>/dev/null
	grep -q "W0*$(($(sed -n 's/^classes //p' truth) - 1)).run" listing
}

@test "a limit that is never reached drops nothing" {
	compile spin.c
	run -0 mx collect -q -o run -L 1G ./spin 0.05
	[[ ! $output && $(kept_from) == 0 ]]
	run -0 mx collect -n -L 0.5g true
	contains "$output" "size limit: 512 MiB"
	run -0 mx collect -n -L 5 -L none true
	lacks "$output" "size limit"
}

@test "a limit that cannot be kept is refused, or ends the recording" {
	for size in 0 100k -3 1x ""; do
		run -125 mx collect -L "$size" true
		contains "$output" "at least 1M"
	done
	run -125 mx collect -L 9 -a src true
	contains "$output" "cannot bound the sources"
	# Each process that is alive takes several blocks.
	mkfifo gate
	# shellcheck disable=SC2016
	start mx collect -o run -L 1 sh -c 'for i in $(seq 100); do cat gate & done; wait'
	eventually grep -q "too small even for the newest data" messages
	holds "$(du -sk run.er | cut -f 1) <= 1024"
	release() {
		: 4<>gate
		! kill -0 "$RECORDER" 2>/dev/null
	}
	eventually release
	run -0 mx display -header run.er
}
