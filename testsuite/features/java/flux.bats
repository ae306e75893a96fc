#!/usr/bin/env bats
# Frames that are being built, replaced or thrown out of have their true callers.
# shellcheck disable=SC2317 # on_each_jdk calls each test's check

load ../../helpers
load java

setup_file() {
	compile_java Bridge Ciphers Collects Throws Transitions Turns Unseen Work000
}

# collect_by_clock MX-OPTION JAVA-ARGUMENT...: paused until the workload resumes it. A starting JVM's
# deep stacks could hand its thread to the readers, which stop together with mx.
collect_by_clock() {
	exec mx collect -q -a off -O java -y USR1 "$1" java "${@:2}"
}

@test "OSR, deoptimisation and exceptions give no impossible stack" {
	check() {
		record -Xbatch -XX:+UseSerialGC \
			-XX:Tier{0Invoke,3Invoke}NotifyFreqLog=4 -XX:Tier{0,3}BackedgeNotifyFreqLog=6 \
			-XX:Tier3{Invocation,Compile,BackEdge}Threshold=100 \
			-XX:Tier4{Invocation,Compile,BackEdge}Threshold=1000 Transitions 0.2
		sed -En 's/Transitions[$]Work[.](run|[ab][123])/\1/gp' user >chains
		has_stack chains ';a3[; ]'
		run -1 grep -Ev '^(<Truncated-stack>|Transitions.main;run(;a1(;a2(;a3)?)?|;b1(;b2(;b3)?)?)?( |;[^abr]))' chains
	}
	on_oldest_and_newest_jdk check
}

@test "a caller whose code went with the JVM before mx saw it is not passed over" {
	check() {
		rm -f said turn
		mkfifo turn
		collect_by_clock -p2 -Xbatch -XX:-Inline Unseen 0.1 <>turn >said 3>&- &
		local recorder=$! program
		started "$recorder"
		eventually grep -qs ready said
		program=$(pgrep -P "$recorder" java)
		kill -STOP "$recorder"
		eventually has_state "$recorder" T
		echo >turn
		eventually has_state "$program" Z
		kill -CONT "$recorder"
		wait "$recorder"
		export_stacks java.er
		has_stack user '^Unseen.main;Unseen.early;Unseen.leaf '
		has_stack user '^<Truncated-stack>;Unseen.leaf '
		has_no_stack user 'Unseen.main;Unseen.leaf'
	}
	on_oldest_and_newest_jdk check
}

@test "a late sample is not named after a class that has taken the place of its own" {
	check() {
		local mode options
		for mode in '-XX:+UseSerialGC '{-Xint,-Xbatch,-XX:-UsePerfData} \
			'-XX:+UseG1GC -XX:+ExplicitGCInvokesConcurrent -XX:MaxTenuringThreshold=0 -XX:-UsePerfData'; do
			echo "$mode"
			read -ra options <<<"$mode"
			rm -f said turn
			mkfifo turn
			collect_by_clock -p10 "${options[@]}" Turns "$CLASSPATH" <>turn >said 3>&- &
			local recorder=$! program
			started "$recorder"
			eventually grep -qs 'turn 0' said
			program=$(pgrep -P "$recorder" java)
			kill -STOP "$recorder"
			printf . >turn
			eventually grep -q 'turn 1' said
			kill -CONT "$recorder"
			mx resume "$recorder" && mx resume "$recorder"
			kill -STOP "$recorder"
			printf . >turn
			eventually has_state "$program" Z
			kill -CONT "$recorder"
			wait "$recorder"
			export_stacks java.er
			has_stack user 'Turns.left;Churn.runOnce;Work111'
			has_no_stack user 'left.*Work222|right.*Work111|Work111.*Work222|Work222.*Work111'
		done
	}
	on_oldest_and_newest_jdk check
}

@test "without PerfData, a collection that frees no class takes no name from late samples" {
	check() {
		# Before 17, nothing tells whether a full one has.
		((VERSION < 17)) || check_kind full
		check_kind young
	}
	check_kind() {
		echo "$1"
		rm -f said turn
		mkfifo turn
		collect_by_clock -p1 -Xint -Xmn8m -XX:-UsePerfData -XX:+UseSerialGC Collects "$1" <>turn >said 3>&- &
		local recorder=$!
		started "$recorder"
		eventually grep -qs ready said
		kill -STOP "$recorder"
		eventually has_state "$recorder" T
		echo >turn
		eventually grep -q collected said
		kill -CONT "$recorder"
		mx resume "$recorder" && mx resume "$recorder"
		echo >turn
		wait "$recorder"
		export_stacks java.er
		has_stack user '^Collects.main;Collects.fresh[; ]'
	}
	on_each_jdk check
}

@test "the stubs that pass an exception on are under the method that it has reached" {
	check() {
		for level in 1 4; do
			record -Xbatch "-XX:TieredStopAtLevel=$level" Throws 0.25
			has_stack expert 'Throws.main;Throws.catching;(Throws.descend;)+[^;]*([Ee]xception|rethrow)'
			has_stack_share expert '^<Truncated-stack>' '<=0.2' 'Throws|[Ee]xception|rethrow'
		done
	}
	on_oldest_and_newest_jdk check
}

@test "the hand-written code of digests is under its caller" {
	check() {
		INTERVAL=0.5 record -Xbatch Ciphers 'SHA-512|AES/CTR.*' 0.25
		are_complete 99.5
		has_stack user '^Ciphers.main;.*implCompress'
		has_stack user '^Ciphers.main;.*(AESCrypt|implCrypt)'
		has_no_stack expert '^<Truncated-stack>;[^;]*(implCompress|AESCrypt)'
	}
	on_newest_jdk check
}

@test "a JNI library without unwind tables is between its Java caller and callee" {
	check() {
		compile bridge.c -shared -fPIC -g0 -fno-asynchronous-unwind-tables "-I$JDK/include" "-I$JDK/include/linux"
		record Bridge "$PWD/bridge"
		has_stack user '^Bridge.main;Bridge.down;Java_Bridge_down;work_in_c '
		has_stack user '^Bridge.main;Bridge.down;Java_Bridge_down;Bridge.up '
		are_complete 99.5
	}
	on_newest_jdk check
}
