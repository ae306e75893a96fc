#!/usr/bin/env bats
# shellcheck disable=SC2317 # on_each_jdk calls each test's check
# Compilations and GC pauses, against the JVM's own logs of the same run.

load ../../helpers
load java

setup_file() {
	compile_java Compiles Garbage Shapes
}

# testsuite/long/javac.bats has a longer run on a quiet machine, and asks more of the times.
@test "javac's stacks are complete, and its compilations are those that the JVM prints" {
	check() {
		record_javac "$BATS_TEST_DIRNAME"/*.java "$WORKLOADS/MxV.java"
		are_complete 99
		holds "$(printed on_time) >= 0.5 * $(printed printed)"
		has_proportion "$(printed invalidated)" "$(printed not_entrant)" '>=97'
	}
	on_each_jdk check
}

@test "-Xcomp and a single tier" {
	check() {
		local tier
		for tier in "1 -Xcomp -XX:TieredStopAtLevel=1" "4 -Xbatch -XX:-TieredCompilation"; do
			mx collect -q -a off -O java -J "${tier#* }" java Shapes megamorphic 0.1
			export_stacks java.er
			are_complete 97
			yields '[.rows[] | select(.name | startswith("Shapes.")).tier] | unique[]' \
				-compilations java.er <<<"${tier%% *}"
		done
	}
	on_oldest_and_newest_jdk check
}

@test "GC pauses are those that the JVM logs, with each collector and without PerfData" {
	check() {
		local log=-Xlog:gc,gc+phases:file=log collectors=(Serial Parallel G1) logged
		((VERSION > 8)) || log=-Xloggc:log
		local options=(-Xmx128m -XX:+UnlockExperimentalVMOptions -XX:-UsePerfData)
		for collector in Z Shenandoah; do
			! java "${options[@]}" "-XX:+Use${collector}GC" -version 2>/dev/null || collectors+=("$collector")
		done
		for collector in "${collectors[@]}"; do
			echo "$collector"
			# Otherwise, before JDK 23, one stop may have two collections that are logged apart.
			INTERVAL=0.5 record "${options[@]}" "-XX:+Use${collector}GC" "$log" \
				-XX:+IgnoreUnrecognizedVMOptions -XX:-ScavengeBeforeFullGC Garbage
			are_complete 99
			mx display -printmode json -gcevents java.er >pauses
			logged=$(grep -Ec 'Pause [A-Z].* [0-9.]+ms$|\[(Full )?GC (\(|pause|remark|cleanup)' log)
			holds "$logged >= 3"
			near "$(jq '[.rows[] | select(.duration)] | length' pauses)" "$logged" "1 + $logged / 10"
			# ZGC can move a name and leave the old pointer to it for a long time.
			[[ $collector == Z ]] || holds "$(total java.er -filters 'THRID IN TNAME("main")') > 0"
		done
	}
	on_each_jdk check
}

@test "pauses that come too fast to be read draw a warning" {
	check() {
		INTERVAL=on record -XX:+UnlockDiagnosticVMOptions -XX:LogEventsBufferEntries=2 -XX:+UseSerialGC -Xmn1m Garbage
		contains "$output" "GC pauses came faster"
	}
	on_newest_jdk check
}
