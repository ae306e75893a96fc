#!/usr/bin/env bats
# A long recording of a JVM that keeps loading and unloading classes, at 1 kHz.
# MX_ENDURANCE_SECONDS (1200) says how long, and MX_ENDURANCE_PERCENT (100) how busy the JVM is.

load ../helpers

SECONDS_TO_RUN=${MX_ENDURANCE_SECONDS:-1200}
# shellcheck disable=SC2034 # bats reads it
BATS_TEST_TIMEOUT=$((SECONDS_TO_RUN + 300))

# memory_of PID: in KiB, without mapped files.
memory_of() {
	awk '$1 == "RssAnon:" { print $2 }' "/proc/$1/status"
}

# peak FIRST LAST: the highest reading in that part of the run, from 0 to 1.
peak() {
	awk -v first="$1" -v last="$2" -v all="$SECONDS_TO_RUN" \
		'$1 >= first * all && $1 <= last * all && $2 > top { top = $2 } END { print top }' memory
}

@test "mx and the JVM live on, mx's memory is flat, and each class keeps its name" {
	local jdk java_tests=$TOP/testsuite/features/java
	jdk=$("$TOP/scripts/find-jdks" | tail -n 1)
	[[ $jdk ]] || skip "no JDK was found"
	"$jdk/bin/javac" -g -d classes "$WORKLOADS/Endless.java" "$java_tests"/{Churn,Work000}.java
	mx collect -o run "$jdk/bin/java" -XX:+UseSerialGC -Xmx64m -cp classes \
		Endless classes stop "${MX_ENDURANCE_PERCENT:-100}" >said 2>messages 3>&- &
	local recorder=$! program start=$SECONDS
	program=$(recorded_pid messages)
	started "$recorder" "$program"
	while ((SECONDS - start < SECONDS_TO_RUN)); do
		kill -0 "$recorder" "$program"
		echo "$((SECONDS - start)) $(memory_of "$recorder")" >>memory
		sleep 1
	done
	touch stop
	wait "$recorder"
	lacks "$(<messages)" "ends there"

	run -0 cat said
	local classes
	classes=$(printed classes)
	holds "$(printed unloaded) >= 0.9 * $classes - 8"
	echo "# $classes classes; peak KiB by quarter: $(peak 0 .25) $(peak .25 .5) $(peak .5 .75) $(peak .75 1)" >&3
	# Tables fill to 16 MiB and are then forgotten, which a short run does not see.
	holds "$(peak .5 1) <= $(peak 0 .5) + ($SECONDS_TO_RUN < 1200 ? 24 : 4) * 1024"

	# Each thread has the name of the one class that it runs.
	mx display -printmode json -name short -foreach thread functions run.er >threads.json
	# shellcheck disable=SC2016
	run -0 jq -nr '[inputs | (.slice | scan("W[0-9]{6}")) as $class | .rows[] |
		select(.name | test("^W[0-9]{6}")) | {right: (.name[:7] == $class), $class, time: .["i.totalcpu"]}] |
		"named \(map(select(.right).class) | unique | length)", "seen \(map(.time) | add)",
		"wrong \(map(select(.right | not).time) | add // 0)"' threads.json
	echo "# ${lines[*]}" >&3
	holds "$(printed named) >= 0.98 * $classes"
	holds "$(printed wrong) <= 0.001 * $(printed seen)"
	holds "$(or_zero share run.er '<Truncated-stack>' -filters 'THRID IN TNAME("W[0-9]+")') < 1"
}
