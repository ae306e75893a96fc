#!/usr/bin/env bats
# When a JVM was warm and why not sooner, exactly, on synthetic experiments.
load ../../helpers
load ../display/common

C2='libjvm.so@CompileBroker::compiler_thread_loop libjvm.so@C2Compiler::compile_method'
GC=libjvm.so@GangWorker::loop

# jvm [NAME]: standard input describes its process, whose samples are of the main thread.
jvm() {
	{
		echo $'process 100 java\nthread 100 0 main\nsample 0 0 0 libjvm.so@JavaMain'
		cat
		echo end 5000
	} | synthesize "${1:-a.er}"
}

# judges EXPECTED [ARGUMENT]...: the class, the steady state and its end, and the earlier one and its end.
judges() {
	yields '.verdict[] | [.class, .steady, .relapse, .earlier, .lost]' "${@:2}" -warmup a.er <<<"$1"
}

# blames: standard input has the causes, each with its method, its line and its cost.
blames() {
	yields '.causes[] | [.cause, .name, .line, .cpu]' -name short -limit 9 -warmup a.er
}

# says TEXT: the first cause does.
says() {
	contains "$(mx display -printmode json -warmup a.er | jq -r '.causes[0].text')" "$1"
}

warming() {
	cat <<-END
		compile 1 4 90 100 A.hot
		$(run_of 0 100 interpreted@A.hot)
		$(run_of 100 1100 code1@A.hot)
	END
}

@test "a set-up and its collections are no steady state of the loop that comes after them" {
	jvm <<-END
		compile 1 4 5 10 A.setup
		compile 2 4 2002 2005 A.hot
		$(run_of 0 10 interpreted@A.setup)
		$(run_of 10 60 code1@A.setup)
		$(run_of 60 2000 "$GC")
		$(run_of 2000 2005 interpreted@A.hot)
		$(run_of 2005 2800 code2@A.hot)
	END
	judges '["warmup",2.005,null,null,null]'
	judges '["unsteady",null,null,null,null]' -time_select -2s
}

@test "a late trifle, late compiling and the end of the selection do not move the verdict" {
	jvm <<-END
		$(warming)
		compile 2 3 1105 1110 A.print
		compile 3 4 1120 1400 A.main
		$(run_of 1100 1110 interpreted@A.print)
		$(run_of 1110 1120 code2@A.print)
		$(run_of 1120 1400 "$C2")
		$(run_of 1400 1800 code3@A.main+A.hot)
	END
	for end in 400ms 1s 1115ms 1300ms 5s; do
		judges '["warmup",0.1,null,null,null]' -time_select "-$end"
	done
	judges '["flat",0.2,null,null,null]' -time_select 200ms-1s
}

@test "new work too short for a plateau is a relapse, and longer work has one of its own" {
	jvm <<-END
		$(warming)
		compile 2 4 1170 1180 A.report
		$(run_of 1100 1180 interpreted@A.report)
		$(run_of 1180 1700 code2@A.report)
	END
	judges '["warmup",0.1,1.1,null,null]' -time_select -1190ms
	judges '["warmup",1.18,null,0.1,1.1]'
	contains "$(mx display -warmup a.er)" 'It had been steady before, from 0.100 s until other code came at 1.100 s.'
}

@test "code that a plateau hardly uses does not end it, though later work uses it much" {
	jvm <<-END
		$(warming)
		compile 2 4 140 150 A.shared
		compile 3 4 1100 1110 A.later
		$(run_of 1100 1110 interpreted@A.later)
		$(run_of 1110 1600 code3@A.later)
		$(run_of 1600 2000 code2@A.shared)
	END
	judges '["warmup",1.11,null,0.1,1.1]'
}

@test "a run that ends while the JIT has a backlog is unsteady" {
	jvm <<-END
		compile 1 3 10 20 A.one
		$(run_of 0 20 interpreted@A.one)
		$(run_of 20 1000 code1@A.one)
		thread 101 0 java
		$(run_of 0 1000 "$C2")
	END
	judges '["unsteady",null,null,null,null]'
	refuses 'a.er has no steady state' -time_select steady- -functions a.er
	run -1 mx display -assert '<Steady> < 1h' a.er
	contains "$output" '<Steady> has no value'
}

# polluted TRAP: the call at line 9 is inlined until 1.1 s.
polluted() {
	jvm <<-END
		compile 1 4 90 100 A.run
		compile 2 4 1105 1110 A.run
		$1
		$(run_of 0 100 interpreted@A.run:8)
		$(run_of 100 600 code1@A.run:8)
		$(run_of 600 1100 code1@A.run:9+B.f)
		$(run_of 1100 1110 interpreted@A.run:9)
		$(run_of 1110 1210 code2@A.run:8)
		$(run_of 1210 2110 code2@A.run:9 stub@vtable)
	END
}

@test "a call that has met too many types is a slowdown, and its trap is the first cause" {
	polluted 'trap 1 1100 class_check maybe_recompile A.run 9'
	judges '["slowdown",1.1,null,0.1,1.1]'
	blames <<-'END'
		["deoptimized","A.run",9,0.91]
		["late_method","A.run",8,0.1]
	END
	says 'A trap (class_check) in A.run (line 9) deoptimised code at 1.100 s.'
	says "That line had 50% of compiled code's time before, and 90% after."
}

@test "so it is if the trap itself was missed" {
	polluted 'raw jitmap invalidation 1100000000 1000001 1'
	judges '["slowdown",1.1,null,0.1,1.1]'
	yields '.causes[0] | [.cause, .line, .time, .cpu]' -warmup a.er <<<'["deoptimized",9,1.1,0.9]'
}

@test "a trap that is soon got over ends no plateau, and costs its slower code and its compiling" {
	jvm <<-END
		compile 1 4 90 100 A.hot
		compile 2 4 1100 1110 A.hot
		trap 1 1100 unstable_if reinterpret A.inner 4
		$(run_of 0 100 interpreted@A.hot)
		$(run_of 100 1099 code1@A.hot)
		$(run_of 1099 1100 code1@A.hot+A.inner:4 stub@UncommonTrapBlob libjvm.so@Deoptimization::uncommon_trap)
		$(run_of 1100 1110 interpreted@A.hot)
		$(run_of 1110 2000 code2@A.hot)
		thread 101 0 java
		subject A.hot
		$(run_of 95 100 "$C2")
		$(run_of 1100 1108 "$C2")
	END
	judges '["warmup",0.1,null,null,null]'
	blames <<-'END'
		["late_method","A.hot",null,0.1]
		["deoptimized","A.inner",4,0.019]
		["compiling","A.hot",null,0.005]
	END
}

@test "a trap that comes again and again is a loop, with or without new code" {
	local id trapping='libjvm.so@Deoptimization::uncommon_trap'
	jvm < <(for id in {1..8}; do
		echo "compile $id 4 ${id}00 ${id}10 A.hot"
		echo "trap $id ${id}20 range_check make_not_entrant A.hot 3"
		run_of "${id}20" "${id}90" interpreted@A.hot
	done)
	blames <<<'["deopt_loop","A.hot",3,0.56]'
	rm -r a.er
	jvm <<-END
		$(run_of 0 60 tier4@A.hot:5 stub@UncommonTrapBlob "$trapping")
		$(run_of 60 100 tier4@A.main:1 stub@UncommonTrapBlob libjvm.so@Deoptimization::unpack_frames)
	END
	blames <<<'["deopt_loop","A.hot",5,0.1]'
}

@test "stubs and native methods are as fast under any tier, and collections alone show nothing" {
	jvm <<-END
		compile 1 4 800 810 A.copy
		$(run_of 0 400 interpreted@A.copy stub@jbyte_arraycopy)
		$(run_of 400 800 interpreted@A.main wrapper@A.deflate libz.so@deflate)
		$(run_of 800 1800 "$GC")
	END
	judges '["flat",0,null,null,null]'
	yields .causes -warmup a.er <<<'[]'
	contains "$(mx display -time_select 750ms- -warmup a.er)" "Only 0.050 s went to the program's code"
}

@test "a huge method is stuck" {
	jvm <<-END
		method A.huge 8001
		compile 1 4 5 10 A.main
		$(run_of 10 1000 code1@A.main interpreted@A.huge:77)
	END
	judges '["stuck",0.01,null,null,null]'
	blames <<<'["huge_method","A.huge",77,0.99]'
	contains "$(mx display -warmup a.er)" 'But it is stuck: 100% of its Java time'
}

@test "a full code cache costs the slower code from then on" {
	jvm <<-END
		raw events jit 1000000 0 0 1000000 2097152 0
		raw events jit 50000000 0 0 2097152 2097152 1
		raw jitmap option UseCompiler 0
		compile 1 3 5 10 A.main
		$(run_of 10 2050 code1@A.main interpreted@A.hot)
	END
	judges '["stuck",0.01,null,null,null]'
	blames <<-'END'
		["code_cache_full","A.hot",null,2]
		["late_method","A.hot",null,0.04]
	END
	says 'The code cache of 2.0 MiB was full by 0.050 s'
}

@test "a JVM whose busy compilers a full code cache has stopped is stuck from then on" {
	jvm <<-END
		raw events jit 1000000000 9 9 2097152 2097152 1
		compile 1 4 950 990 A.rare
		$(run_of 0 2000 interpreted@A.hot)
		sample 1500 1 0 code1@A.rare
		thread 101 0 'C2 CompilerThread0'
		$(run_of 0 1000 "$C2")
	END
	judges '["stuck",0.99,null,null,null]'
	judges '["unsteady",null,null,null,null]' -time_select -0.9s
}

@test "a hot method that idle compilers leave alone is not compilable, but one that waits is late" {
	jvm <<-END
		raw events jit 0 0 0 1 9 0
		raw events jit 500000000 0 7 1 9 0
		raw jitmap option CompileCommand 1
		$(run_of 0 500 interpreted@A.left)
		$(run_of 500 900 interpreted@A.waits)
	END
	blames <<-'END'
		["not_compilable","A.left",null,0.5]
		["late_method","A.waits",null,0.4]
	END
	says -XX:CompileCommand
}

@test "an option that keeps code from C2 is the cause, but for trivial methods" {
	jvm <<-END
		raw jitmap option TieredStopAtLevel 1
		method A.hot 100
		method A.get 5
		compile 1 1 5 10 A.hot
		$(run_of 0 10 interpreted@A.hot)
		$(run_of 10 510 code1@A.hot)
		$(run_of 510 610 tier1@A.get)
	END
	judges '["stuck",0.01,null,null,null]'
	blames <<-'END'
		["options","A.hot",null,0.5]
		["late_method","A.hot",null,0.01]
	END
}

@test "a method waits in the queue from when a later task was begun" {
	jvm <<-END
		compile 1 4 400 410 A.hot
		compile 2 3 100 101 A.other
		$(run_of 0 410 interpreted@A.hot)
	END
	blames <<-'END'
		["compile_queue","A.hot",null,0.3]
		["late_method","A.hot",null,0.11]
	END
}

@test "loading classes has the Java code below it, and is the archive's fault if that is not used" {
	local loading
	loading=$(
		run_of 0 30 libjvm.so@SystemDictionary::resolve_or_fail libjvm.so@ClassFileParser::parse
		run_of 30 50 interpreted@A.main libjvm.so@SystemDictionary::resolve_or_fail interpreted@B.read
	)
	jvm <<<"$loading"
	blames <<<'["class_loading",null,null,0.05]'
	rm -r a.er
	jvm <<<"$loading"$'\nraw jitmap option SharedArchiveFile app.jsa\nraw jitmap option archive_used 0'
	blames <<<'["archive_unused",null,null,0.05]'
	says 'did not use app.jsa'
}

@test "methods too small to stand alone are summed" {
	local method
	jvm < <(
		run_of 0 100 interpreted@A.big
		for method in {1..5}; do run_of "${method}00" "${method}0$method" "interpreted@A.m$method"; done
	)
	blames <<-'END'
		["late_method","A.big",null,0.1]
		["late_method","A.m5",null,0.015]
	END
}

@test "steady is a time to select by, which each experiment has of its own" {
	warming | jvm
	jvm b.er <<-END
		compile 1 4 290 300 A.hot
		$(run_of 0 300 interpreted@A.hot)
		$(run_of 300 500 code1@A.hot)
	END
	selects 1000 -time_select steady-
	selects 100 -time_select -STEADY
	selects 400 -filters 'TSTAMP > 0' -time_select steady-500ms
	yields '.rows[0] | [.["i.totalcpu.1"], .["i.totalcpu.2"]]' \
		-compare on -time_select steady- -functions a.er b.er <<<'[1,0.2]'
	refuses 'must end after it starts, and a.er is steady from 0.100 s' -time_select 1s-steady a.er
}

@test "claims on warm-up hold or fail, also against a baseline" {
	warming | jvm b.er
	polluted 'trap 1 1100 class_check maybe_recompile A.run 9'
	shows -assert '<Steady> < 2s' -assert '<Deoptimizations> <= 1' a.er <<-'END'
		passed: <Steady> is 1.1s; it must be < 2s
		passed: <Deoptimizations> is 1; it must be <= 1
	END
	run -1 mx display -assert '<Steady> < 1s' a.er
	run -1 mx display -assert '<Deoptimizations> < 1' a.er
	run -1 mx display -compare on -assert '<Steady> grows < 500ms' b.er a.er
	contains "$output" '<Steady> in a.er grew by 1s, from 0.1s to 1.1s'
	refuses 'no samples are selected' -time_select 9s- -assert '<Deoptimizations> < 1' a.er
	refuses 'is no share of anything' -assert '<Steady> < 5%' a.er
	refuses 'takes no metric' -assert 'e.totalcpu of <Steady> < 5s' a.er
}

@test "a function without samples passes a claim only with 'or absent'" {
	warming | jvm
	refuses "no sampled function is called 'A.gone'" -assert 'A.gone < 1s' a.er
	shows -assert 'A.gone < 1s or absent' -assert '/gone/ > 1s OR ABSENT' a.er <<-'END'
		passed: i.totalcpu of A.gone is absent
		passed: i.totalcpu of /gone/ is absent
	END
	run -1 mx display -assert 'A.hot < 1s or absent' a.er
}

@test "with keep_going a batch runs on after a failed claim, but not after an error, and fails" {
	warming | jvm
	run -1 --separate-stderr mx display -keep_going on -assert 'A.hot < 1s' -assert 'A.hot < 2s' a.er
	equal "$(cut -d : -f 1 <<<"$output" | xargs)" 'FAILED passed'
	run -0 mx display -keep_going on -assert 'A.hot < 2s' a.er
	refuses 'no sampled function' -keep_going on -assert 'A.gone < 1s' -functions a.er
}
