#!/usr/bin/env bats
# Java frames, on every JDK found.
# shellcheck disable=SC2317 # on_each_jdk calls each test's check

load ../../helpers
load java

@test "MxV shows its methods and the compiler, second by second, with one total" {
	check() {
		record MxV 5000 2 1000
		run -0 mx display -viewmode expert -limit 24 -functions java.er
		contains "$output" "MxV.oneCell(double[], double[])"
		contains "$output" "MxV.multiplyAdd(double, double, double)"
		((VERSION == 8)) || contains "$output" "MxV.allocate(int)"
		holds "$(inclusive java.er Compilation::compile_java_method -viewmode expert) > 0"
		[[ $(total java.er) == "$(total java.er -viewmode expert)" ]]
		[[ $(total java.er) == "$(total java.er -viewmode machine)" ]]
		holds "$(inclusive java.er '<JVM-System>' -time_select 0s-1s) > 0"
		absent java.er MxV.allocate -time_select 0s-1s
		holds "$(inclusive java.er MxV.allocate -time_select 1s-2s) > 0"
		absent java.er MxV.multiply -time_select 0s-2s
	}
	on_each_jdk check
}

@test "a method's time is the CPU time that it took, for an ordinary user too" {
	become_user
	check() {
		run -0 as_user mx collect -q -O java "$JDK/bin/java" Rounds
		within 5 "$(inclusive java.er MxV.multiply)" "$(printed cpu)"
		has_stack user '^Rounds.main;MxV.multiply;MxV.oneCell;MxV.multiplyAdd '
	}
	on_oldest_and_newest_jdk check
}

@test "the deep stack of the JVM's first moments does not thin out the samples after it" {
	check() {
		record Rounds
		holds "$(quality java.er samples) > 0.7 * $(printed cpu) / 0.001"
	}
	on_newest_jdk check
}

@test "Java, JNI and the JVM are in one stack, also when a script starts the JVM" {
	check() {
		compile bridge.c -shared -fPIC "-I$JDK/include" "-I$JDK/include/linux"
		mx collect -q -O java sh -c "java Bridge '$PWD/bridge'; true"
		has_stack user '^Bridge.main;Bridge.down;Java_Bridge_down;work_in_c '
		has_stack user '^Bridge.main;Bridge.down;Java_Bridge_down;Bridge.up '
		has_stack expert 'JavaMain;.*;call_stub;Bridge.main;.*JavaCalls::call_helper;call_stub;Bridge.up '
		has_stack machine ';call_stub;Interpreter;'
		are_complete 99
	}
	on_each_jdk check
}

@test "tiny recursive methods under -Xint" {
	check() {
		record -Xint Shapes recursion 0.7
		are_complete 99
		has_no_stack user '^[^S<].*Shapes.fibonacci|Shapes.(main|run);Shapes.fibonacci'
	}
	on_each_jdk check
}

@test "array copies and megamorphic calls, in both compilers' code" {
	check() {
		for level in 3 4; do
			record "-XX:TieredStopAtLevel=$level" Shapes arraycopy 0.5
			are_complete 99
			has_stack expert 'Shapes.arraycopy;[a-z_]*arraycopy'
			record "-XX:TieredStopAtLevel=$level" Shapes megamorphic 0.5
			are_complete 99
			has_stack expert 'Shapes.megamorphic;vtable'
			has_no_stack user '(sides|corners);Shapes|Shapes.(main|run);Shapes.[A-Z][a-z]*.(sides|corners)'
		done
	}
	on_each_jdk check
}

@test "two short chains that alternate never mix" {
	check() {
		for mode in -Xint -XX:-Inline; do
			record "$mode" Shapes alternate 0.5
			has_stack user 'leftMiddle;Shapes.leftLeaf'
			has_no_stack user 'left.*right|right.*left|alternate;Shapes.[a-z]*Leaf'
		done
	}
	on_oldest_and_newest_jdk check
}

@test "3000 Java frames reach main" {
	check() {
		record Shapes deep 1
		within 3 "$(total java.er -filters '(FNAME("Shapes.main"), FNAME("Shapes.run")) ORDERED IN USTACK')" \
			"$(inclusive java.er Shapes.descend)"
	}
	on_oldest_and_newest_jdk check
}

@test "classes and code that are freed and replaced keep their own names and times" {
	check() {
		for mode in -Xint -XX:ReservedCodeCacheSize=4m; do
			record "$mode" -XX:+UseSerialGC Churn "$CLASSPATH"
			run -0 --separate-stderr mx display -printmode json -name short -functions java.er
			jq -e '[.rows[] | select(.name | test("^Work1...run$"))["i.totalcpu"]] |
				length == 40 and min > 0.01 and max < 0.05' <<<"$output"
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
		[[ $(total java.er -filters 'JTHREAD IN JGROUP("movers")') == "$(total java.er -thread_select /kernel/)" ]]
	}
	on_each_jdk check
}

@test "header says what was done about DebugNonSafepoints, and the user's choice stands" {
	check() {
		record Shapes recursion 0.1
		[[ $output == "" ]]
		contains "$(mx display -header java.er)" "DebugNonSafepoints is turned on by mx"
		record -XX:+UnlockDiagnosticVMOptions -XX:-DebugNonSafepoints Shapes recursion 0.1
		contains "$(mx display -header java.er)" "DebugNonSafepoints is left off"
	}
	on_oldest_and_newest_jdk check
}

@test "an attach finds Java frames, and leaves the JVM's flags as they were" {
	check() {
		java Shapes megamorphic 60 3>&- &
		local program=$!
		started "$program"
		eventually has_used "$program" 0.5
		for _ in first again; do
			mx collect -q -O java -t 0.2 -P "$program"
			contains "$(mx display -header java.er)" "DebugNonSafepoints is turned on by mx"
		done
		kill "$program"
		holds "$(sampled_share java.er Shapes.megamorphic) > 30"
		are_complete 99
	}
	on_each_jdk check
}

@test "an unknown JVM gives native stacks and a warning" {
	cc -shared -fPIC -O2 -I"$WORKLOADS" -o libjvm.so "$BATS_TEST_DIRNAME/../objects/plugin.c"
	compile ../objects/host.c -ldl -o host
	run -0 mx collect -q -o java ./host ./libjvm.so 0.2
	contains "$output" "unknown JVM"
	holds "$(share java.er work -viewmode expert) > 90"
}

# record_renamed OLD NEW: with a copy of the JVM in whose tables a field has another name.
record_renamed() {
	rm -rf jdk
	cp -rs "$(realpath "$JDK")" jdk
	cp --remove-destination "$JDK/bin/java" jdk/bin
	cp --remove-destination "$JDK/lib/libjli.so" jdk/lib
	rm jdk/lib/server/libjvm.so
	perl -0777 -pe "s/\\0$1\\0/\\0$2\\0/g" "$JDK/lib/server/libjvm.so" >jdk/lib/server/libjvm.so
	run -0 mx collect -q -O java jdk/bin/java Shapes recursion 0.2
}

@test "a JVM that lacks a field draws a warning that names it" {
	check() {
		((VERSION >= 23 && VERSION <= 25)) || skip "needs a JDK from 23 to 25"
		record_renamed _deopt_handler_offset _deopt_handler_OFFSET
		contains "$output" "has no CompiledMethod::_deopt_handler_begin or nmethod::_deopt_handler_offset"
		has_stack user Shapes.fibonacci
		record_renamed _orig_pc_offset _orig_pc_OFFSET
		contains "$output" "it has no nmethod::_orig_pc_offset"
		record Shapes recursion 0.1
		lacks "$output" "has no"
	}
	on_newest_jdk check
}

@test "-j off gives native frames only" {
	check() {
		mx collect -q -O java -j off java Shapes recursion 0.2
		has_no_stack user Shapes
		has_stack user JNI_CreateJavaVM
	}
	on_newest_jdk check
}

@test "a .class or a .jar is run by the JVM of -j, with the options of -J" {
	check() {
		jar cfe shapes.jar Shapes -C "$CLASSPATH" .
		for program in shapes.jar "$CLASSPATH/Shapes.class"; do
			run -0 mx collect -q -O java -j "$JDK" -J '-showversion -Xint' "$program" recursion 0.2
			contains "$output" "interpreted mode"
			has_stack user Shapes.fibonacci
		done
	}
	on_newest_jdk check
}

@test "a virtual thread's frames lead to its carrier, with a marker for those that are frozen" {
	check() {
		javac -d . "$BATS_TEST_DIRNAME/virtual/Yielder.java"
		for mode in -Xint -Xmixed; do
			record "$mode" -cp . Yielder
			are_complete 98
			has_stack user 'ForkJoinWorkerThread.run;.*Continuation.run;.*;Yielder.outer;.*Yielder.before'
			has_stack user 'ForkJoinWorkerThread.run;.*Continuation.run;<Frozen-frames>;.*Yielder.after'
		done
	}
	on_each_jdk check 21
}

@test "sampled JIT code is in the archive" {
	check() {
		record Shapes recursion 0.2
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
			record "$mode" Shapes recursion 0.2
			"$BUILD/testsuite/tools/scopes" java.er | sort -u >scopes
			[[ $(grep fibonacci scopes) == "Shapes.java fibonacci $(line_of 'return n < 2')" ]]
			grep -Fx "Shapes.java run $(line_of 'case "recursion"')" scopes
		done
	}
	on_each_jdk check
}

@test "a lambda has the same name in two runs" {
	check() {
		for name in first second; do
			record -Xshare:off Named
			folded java.er -name short | grep -o 'Named..Lambda[^;]*' | sort -u >"$name"
		done
		[[ -s first ]]
		cmp first second
	}
	on_newest_jdk check
}
