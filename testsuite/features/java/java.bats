#!/usr/bin/env bats
# Java frames.
# shellcheck disable=SC2317 # on_each_jdk calls each test's check

load ../../helpers
load java

setup_file() {
	compile_java Bridge Named Replacements Rounds Shapes Tasks Work000
}

@test "MxV shows its methods and the compiler, each at its time, with one total" {
	check() {
		local allocating multiplying
		record -Xbatch Rounds
		has_stack long ';MxV.oneCell\(double\[\], double\[\]\);MxV.multiplyAdd\(double, double, double\) '
		has_stack long ';MxV.allocate\(int\)'
		has_stack expert ';Compilation::compile_java_method;'
		yields '.rows[0]["i.totalcpu"]' -viewmode expert -functions -viewmode machine -functions java.er \
			< <(total java.er && total java.er)
		allocating=$(since_start allocating) multiplying=$(since_start multiplying)
		holds "$(inclusive java.er '<JVM-System>' -time_select "0-$allocating") > 0"
		absent java.er MxV.allocate -time_select "0-$allocating"
		holds "$(inclusive java.er MxV.allocate -time_select "$allocating-$multiplying") > 0"
		absent java.er MxV.multiply -time_select "0-$multiplying"
	}
	on_each_jdk check
}

@test "a method's time is the CPU time that it took, for an ordinary user too" {
	become_user
	check() {
		run -0 as_user mx collect -q -a off -p 0.5 -O java "$JDK/bin/java" -Xbatch Rounds
		has_time java.er MxV.multiply "$(printed cpu)"
		export_stacks java.er
		has_stack user '^Rounds.main;MxV.multiply;MxV.oneCell;MxV.multiplyAdd '
		has_stack_share user '^Rounds.main;MxV.multiply[; ]' '>=99.5' 'MxV.(multiply|oneCell)'
	}
	on_oldest_and_newest_jdk check
}

@test "the deep stack of the JVM's first moments does not thin out the samples after it" {
	check() {
		run -0 mx collect -q -O java java -Xbatch Rounds
		holds "$(quality java.er samples) > 0.7 * $(total java.er) / 0.001"
	}
	on_newest_jdk check
}

@test "Java, JNI and the JVM are in one stack, also when a script starts the JVM" {
	check() {
		compile bridge.c -shared -fPIC "-I$JDK/include" "-I$JDK/include/linux"
		mx collect -q -a off -p 0.25 -O java sh -c "java Bridge '$PWD/bridge'; true"
		export_stacks java.er
		has_stack user '^Bridge.main;Bridge.down;Java_Bridge_down;work_in_c '
		has_stack user '^Bridge.main;Bridge.down;Java_Bridge_down;Bridge.up '
		has_stack expert 'JavaMain;.*;call_stub;Bridge.main;.*JavaCalls::call_helper;call_stub;Bridge.up '
		has_stack machine ';call_stub;Interpreter;'
		are_complete 99.5
	}
	on_each_jdk check
}

@test "tiny recursive methods under -Xint" {
	check() {
		record -Xint Shapes recursion 0.25
		are_complete 99.5
		has_stack user '^Shapes.main;Shapes.repeat;Shapes.run;Shapes.recursion;Shapes.fibonacci;Shapes.fibonacci'
		has_no_stack user '^[^S<].*Shapes.fibonacci|Shapes.(main|repeat|run);Shapes.fibonacci'
	}
	on_each_jdk check
}

@test "array copies and megamorphic calls, in both compilers' code" {
	check() {
		for level in 3 4; do
			record -Xbatch "-XX:TieredStopAtLevel=$level" Shapes arraycopy 0.2
			are_complete 99.5
			has_stack expert 'Shapes.arraycopy;[a-z_]*arraycopy'
			record -Xbatch "-XX:TieredStopAtLevel=$level" Shapes megamorphic 0.2
			are_complete 99.5
			has_stack expert 'Shapes.megamorphic;vtable'
			has_no_stack user '(sides|corners);Shapes|Shapes.(main|repeat|run);Shapes.[A-Z][a-z]*.(sides|corners)'
		done
	}
	on_each_jdk check
}

@test "two short chains that alternate never mix" {
	check() {
		for mode in -Xint -XX:-Inline; do
			record -Xbatch "$mode" Shapes alternate 0.2
			has_stack user 'leftMiddle;Shapes.leftLeaf'
			has_no_stack user 'left.*right|right.*left|alternate;Shapes.[a-z]*Leaf'
		done
	}
	on_oldest_and_newest_jdk check
}

@test "3000 Java frames reach main" {
	check() {
		INTERVAL=1 record Shapes deep 0.3
		has_stack_share user '^Shapes.main;(Shapes.descend;){3001}Shapes.repeat;' '>=97' Shapes.fibonacci
	}
	on_oldest_and_newest_jdk check
}

@test "classes and code that are freed and replaced keep their own names and times" {
	check() {
		for mode in -Xint -XX:ReservedCodeCacheSize=4m; do
			record "$mode" -XX:+UseSerialGC Replacements "$CLASSPATH"
			mx display -printmode json -name short -functions java.er |
				jq -r '[.rows[] | select(.name | test("^Work1...run$"))] | sort_by(.["i.totalcpu"])[].name' >names
			equal "$(wc -l <names)" 40
			# What one got wrongly, another would lack.
			has_stack_share user ";$(head -n 1 names)" '>=100 / 40' ';Work1...run'
		done
	}
	on_each_jdk check
}

@test "threads have their whole Java names and groups" {
	check() {
		record Named
		run -0 --separate-stderr mx display -printmode json -threads java.er
		contains "$(jq -r '.rows[].name' <<<"$output")" "a name that is too long for the kernel"
		contains "$(jq -r '.rows[].name' <<<"$output")" "поток <2>"
		holds "$(total java.er -filters 'JTHREAD IN JGROUP("movers")') == $(total java.er -thread_select /kernel/)"
	}
	on_each_jdk check
}

@test "a thread that ZGC moves has the name that it takes next" {
	check() {
		INTERVAL=1 record -XX:+UseZGC -Xmx256m Tasks
		yields '[.rows[1:][].name | capture("[(](?<own>.*-task.*)[)]").own] | unique | join(" ")' -thread_select /^request/ \
			-threads java.er <<<"\"$(echo request-handler-task-{10..15})\""
	}
	on_newest_jdk check 17
}

@test "header says what was done about DebugNonSafepoints, and the user's choice stands" {
	check() {
		INTERVAL=on record Shapes recursion 0.01
		equal "$output" ''
		contains "$(mx display -header java.er)" "DebugNonSafepoints is turned on by mx"
		INTERVAL=on record -XX:+UnlockDiagnosticVMOptions -XX:-DebugNonSafepoints Shapes recursion 0.01
		contains "$(mx display -header java.er)" "DebugNonSafepoints is left off"
	}
	on_oldest_and_newest_jdk check
}

@test "an attach finds Java frames, and leaves the JVM's flags as they were" {
	check() {
		java -Xbatch Shapes megamorphic 600 3>&- 9<&- &
		local program=$!
		started "$program"
		eventually has_used "$program" 0.3
		for _ in first again; do
			attach env "$program" 0.2 -a off -p 0.5 -O java 9<&-
			contains "$(mx display -header java.er)" "DebugNonSafepoints is turned on by mx"
		done
		kill "$program"
		export_stacks java.er
		has_stack_share user Shapes.megamorphic '>=30'
		are_complete 99.5
	}
	on_each_jdk check
}

@test "an unknown JVM gives native stacks and a warning" {
	cc -shared -fPIC -O2 -I"$WORKLOADS" -o libjvm.so "$BATS_TEST_DIRNAME/../objects/plugin.c"
	compile ../objects/host.c -ldl -o host
	run -0 mx collect -q -o java ./host ./libjvm.so 0.2
	contains "$output" "unknown JVM"
	has_share java.er work '>=95' -viewmode expert
}

# record_renamed OLD NEW: with a copy of the JVM in whose tables a field has another name.
record_renamed() {
	rm -rf jdk
	cp -rs "$(realpath "$JDK")" jdk
	cp --remove-destination "$JDK/bin/java" jdk/bin
	cp --remove-destination "$JDK/lib/libjli.so" jdk/lib
	rm jdk/lib/server/libjvm.so
	perl -0777 -pe "s/\\0$1\\0/\\0$2\\0/g" "$JDK/lib/server/libjvm.so" >jdk/lib/server/libjvm.so
	PATH=$PWD/jdk/bin:$PATH INTERVAL=1 record Shapes recursion 0.1
}

@test "a JVM that lacks a field draws a warning that names it" {
	check() {
		((VERSION >= 23 && VERSION <= 25)) || skip "needs a JDK from 23 to 25"
		record_renamed _deopt_handler_offset _deopt_handler_OFFSET
		contains "$output" "has no CompiledMethod::_deopt_handler_begin or nmethod::_deopt_handler_offset"
		has_stack user Shapes.fibonacci
		record_renamed _orig_pc_offset _orig_pc_OFFSET
		contains "$output" "it has no nmethod::_orig_pc_offset"
		INTERVAL=on record Shapes recursion 0.01
		lacks "$output" "has no"
	}
	on_newest_jdk check
}

@test "-j off gives native frames only" {
	check() {
		mx collect -q -a off -p 0.25 -O java -j off java Shapes recursion 0.05
		export_stacks java.er
		has_no_stack user Shapes
		has_stack user JNI_CreateJavaVM
	}
	on_newest_jdk check
}

@test "a .class or a .jar is run by the JVM of -j, with the options of -J" {
	check() {
		jar cfe shapes.jar Shapes -C "$CLASSPATH" .
		for program in shapes.jar "$CLASSPATH/Shapes.class"; do
			run -0 mx collect -q -a off -O java -j "$JDK" -J '-showversion -Xint' "$program" recursion 0.05
			export_stacks java.er
			contains "$output" "interpreted mode"
			has_stack user Shapes.fibonacci
		done
	}
	on_newest_jdk check
}

@test "a virtual thread's frames lead to its carrier, with a marker for those that are frozen" {
	check() {
		quick_javac -d . "$BATS_TEST_DIRNAME/virtual/Yielder.java"
		for mode in -Xint -Xmixed; do
			record "$mode" -cp ".:$CLASSPATH" Yielder
			are_complete 99
			has_stack user 'ForkJoinWorkerThread.run;.*Continuation.run;.*;Yielder.outer;.*Yielder.before'
			has_stack user 'ForkJoinWorkerThread.run;.*Continuation.run;<Frozen-frames>;.*Yielder.after'
		done
	}
	on_each_jdk check 21
}

@test "sampled JIT code is in the archive" {
	check() {
		mx collect -q -O java java -Xbatch Shapes recursion 0.1
		[[ -s java.er/archive/code.1 ]]
	}
	on_newest_jdk check
}

@test "interpreted, compiled and inlined frames have their source lines" {
	line_of() {
		grep -n -- "$1" "$BATS_TEST_DIRNAME/Shapes.java" | cut -d: -f1
	}
	check() {
		for mode in -Xint -Xmixed; do
			record -Xbatch "$mode" Shapes recursion 0.1
			"$BUILD/testsuite/tools/scopes" java.er | sort -u >scopes
			equal "$(grep fibonacci scopes)" "Shapes.java fibonacci $(line_of 'return n < 2')"
			grep -Fx "Shapes.java run $(line_of 'case "recursion"')" scopes
		done
	}
	on_each_jdk check
}

@test "a lambda has the same name in two runs" {
	check() {
		for name in first second; do
			INTERVAL=1 record -Xshare:off Named
			grep -o 'Named..Lambda[^; ]*' user | sort -u >"$name"
		done
		[[ -s first ]]
		cmp first second
	}
	on_newest_jdk check
}
