#!/usr/bin/env bats
# shellcheck disable=SC2317 # on_each_jdk calls each test's check
# Compilations and GC pauses, against the JVM's own logs of the same run.

load ../../helpers
load java

# record_javac [OPTION...]: compiles java.text.spi and what it needs from the JDK's sources.
record_javac() {
	local place=(--patch-module java.base=java.base) package=java.base/java/text sources=$JDK/lib/src.zip
	((VERSION > 8)) || place=(-XDignore.symbol.file) package=java/text sources=$JDK/src.zip
	[[ -r $sources ]] || skip "JDK $VERSION has no src.zip"
	rm -rf java java.base classes
	jar xf "$sources" "$package"
	mkdir classes
	mx collect -q -O java javac "$@" -nowarn -Xlint:none -d classes "${place[@]}" "$package"/*.java >log 2>messages
}

compare_compilations() {
	mx display -printmode json -compilations java.er |
		jq -r '.rows[] | "\(.id) \(.tier) \(.osr) \(.time) \(.invalidated)"' >compilations
	run -0 awk -f "$BATS_TEST_DIRNAME/compare-compilations.awk" compilations log
}

@test "javac's stacks are complete, and its compilations are those that the JVM prints" {
	check() {
		record_javac -J-XX:+PrintCompilation
		lacks "$(<messages)" lost
		((VERSION >= 17)) || lacks "$(<messages)" missing
		are_complete 99 all
		holds "$(share java.er com.sun.tools.javac.Main.main) > 20"
		compare_compilations
		holds "$(printed printed) > 1000 && $(printed right) >= 0.99 * $(printed printed)"
		holds "$(printed on_time) >= 0.9 * $(printed printed)"
		holds "$(printed invalidated) >= 0.97 * $(printed not_entrant)"
	}
	on_each_jdk check
}

@test "-Xcomp and a single tier" {
	check() {
		for mode in "-Xcomp -XX:TieredStopAtLevel=1" -XX:-TieredCompilation; do
			mx collect -q -O java -J "$mode" java Shapes megamorphic 0.3
			are_complete 95
			run -0 --separate-stderr mx display -printmode json -compilations java.er
			jq -e --arg mode "$mode" '[.rows[] | select(.name | startswith("Shapes.")).tier] | unique ==
				[if $mode | startswith("-Xcomp") then 1 else 4 end]' <<<"$output"
		done
	}
	on_oldest_and_newest_jdk check
}

@test "GC pauses are those that the JVM logs, with each collector and without PerfData" {
	check() {
		local log=-Xlog:gc,gc+phases:file=log
		((VERSION > 8)) || log=-Xloggc:log
		for collector in Serial Parallel G1 Z Shenandoah; do
			local options=(-Xmx256m -XX:+UnlockExperimentalVMOptions "-XX:+Use${collector}GC" -XX:-UsePerfData)
			java "${options[@]}" -version 2>/dev/null || continue
			echo "$collector"
			record "${options[@]}" "$log" Garbage
			are_complete 98
			mx display -printmode json -gcevents java.er >pauses
			local logged
			logged=$(grep -Ec 'Pause [A-Z].* [0-9.]+ms$|\[(Full )?GC (\(|pause|remark|cleanup)' log)
			near "$(jq '[.rows[] | select(.duration)] | length' pauses)" "$logged" "1 + $logged / 10"
			# ZGC can move a name and leave the old pointer to it for a long time.
			[[ $collector == Z ]] || holds "$(total java.er -filters 'THRID IN TNAME("main")') > 0"
		done
	}
	on_each_jdk check
}

@test "pauses that come too fast to be read draw a warning" {
	check() {
		record -XX:+UnlockDiagnosticVMOptions -XX:LogEventsBufferEntries=2 -XX:+UseSerialGC -Xmn1m Garbage
		contains "$output" "GC pauses came faster"
	}
	on_newest_jdk check
}
