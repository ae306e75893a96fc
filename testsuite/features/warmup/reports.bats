#!/usr/bin/env bats
# The reports on a JVM's history, exactly, on synthetic experiments.
load ../../helpers
load ../display/common

C2='libjvm.so@CompileBroker::compiler_thread_loop libjvm.so@C2Compiler::compile_method'

# A.hot is interpreted, then C1's, then inlined in C2's A.main, which is given up at 900 ms.
warming_jvm() {
	synthesize "${1:-a.er}" <<-END
		process 100 java
		compile 1 3 95 100 A.hot
		compile 2 4 150 200 A.main osr
		compile 3 4 160 210 A.hot
		raw jitmap invalidation 210000000 1000001 0
		raw jitmap invalidation 900000000 1000002 1
		raw jitmap code_end 950000000 1000001
		raw events gc_pause 700000000 5000000 Full
		raw events gc_pause 500000000 10000000 Young
		thread 100 0 main
		$(run_of 0 100 libjvm.so@JavaMain interpreted@A.main interpreted@A.hot)
		$(run_of 100 200 interpreted@A.main code1@A.hot)
		$(run_of 200 500 code2@A.main+A.hot)
		$(run_of 510 900 code2@A.main)
		$(run_of 900 999 interpreted@A.main code3@A.hot)
		thread 101 0 java
		subject A.main
		$(run_of 150 190 "$C2")
		subject A.hot
		$(run_of 190 210 "$C2")
		subject
		thread 102 0 java
		$(run_of 500 512 libjvm.so@GangWorker::loop)
		end 999
	END
}

@test "warmup shows slices, a verdict, the late methods and the causes" {
	warming_jvm
	shows -warmup 250ms a.er <<-'END'
		CPU seconds of the JVM in slices of 0.25 s

		Start   CPU Interp    C1    C2 Native   JIT    GC    VM Unseen Comp Deopt Mix
		===== ===== ====== ===== ===== ====== ===== ===== ===== ====== ==== ===== ========================
		0.    0.310  0.100 0.100 0.050  0.    0.060 0.    0.     0.       3     0 ........ooooooo####JJJJJ
		0.250 0.250  0.    0.    0.250  0.    0.    0.    0.     0.       0     0 ###################
		0.500 0.252  0.    0.    0.240  0.    0.    0.012 0.     0.       0     0 ###################G
		0.750 0.249  0.    0.    0.249  0.    0.    0.    0.     0.       0     1 ###################

		. interpreter  o C1 code  # C2 code  n native  J JIT compilers  G GC  v rest of the VM  ? unsampled

		Steady from 0.200 s, after 0.250 s of CPU time.
		Compiling took 0.060 s of CPU time (5.7%), and code below its final tier 0.200 s (18.9%).

		Methods with the most CPU time below their final tier

		Interp    C1 Final tier Reached Name
		====== ===== ========== ======= ===============
		 0.100 0.100          4   0.200 A.hot(double[])

		Causes, by the CPU time that they cost

		  0.200 s  A.hot ran in slower tiers, and reached C2 at 0.200 s. Try calls that warm it up before
		           the real work, or -XX:CompileThresholdScaling=0.5.
		  0.060 s  The compilers were at work, 0.040 s of it for A.main. Try more CPUs while it warms up, or
		           -XX:TieredStopAtLevel=1 if the run is short.
	END
}

@test "each kind of work has its column, and other programs have none" {
	synthesize a.er <<-END
		process 100 java
		thread 100 0 main
		sample 1 1 0 interpreted@A.m
		sample 1 2 0 tier2@A.m stub@arraycopy
		sample 1 4 0 tier4@A.m kernel@fault
		sample 1 8 0 tier4@A.m wrapper@A.n libz.so@inflate kernel@fault
		sample 1 16 0 interpreted-native@A.n libz.so@inflate
		sample 1 32 0 tier4@A.m stub@new libjvm.so@allocate libc.so@memset
		sample 1 64 0 tier4@A.m libjvm.so@ZBarrierSetRuntime::load libc.so@memcpy
		sample 1 128 -1 unsampled
		thread 101 0 java
		sample 1 256 0 libjvm.so@VMThread::run libjvm.so@VM_G1CollectFull::doit libc.so@memcpy
		sample 1 512 0 libjvm.so@VMThread::run libjvm.so@VM_Deoptimize::doit
		sample 1 1024 0 $C2 libc.so@malloc
		thread 102 0 'C1 CompilerThre'
		sample 1 2048 0 truncated libc.so@malloc
		thread 103 0 'G1 impostor'
		sample 1 4096 0 tier4@A.m libjvm.so@allocate
		process 200 sh
		thread 200 0 sh
		sample 1 8192 0 main
		end 2
	END
	yields '.rows[] | [.cpu, .interpreter, .c1, .c2, .native, .compilers, .gc, .vm, .unsampled]' \
		-warmup a.er <<<'[8.191,0.001,0.002,0.004,0.024,3.072,0.32,4.64,0.128]'
}

@test "the verdict follows the selection, and is given for each JVM" {
	local verdict='.verdict[] | [.expid, .steady, .cpu_until_steady, .compile_cpu, .below_final_cpu]'
	warming_jvm
	warming_jvm b.er
	yields "$verdict" -time_select -250ms -warmup a.er <<<'[1,null,0.31,0.06,0.2]'
	yields "$verdict" -time_select 300ms- -warmup a.er <<<'[1,0.3,0,0,0]'
	yields "$verdict" -warmup a.er b.er <<-'END'
		[1,0.2,0.25,0.06,0.2]
		[2,0.2,0.25,0.06,0.2]
	END
	yields '[.rows[].start]' -time_select 450ms-610ms -warmup 100ms a.er <<<'[0.4,0.5,0.6]'
	yields '.rows | length' -time_select 5s- -warmup a.er <<<0
}

@test "sleep does not count as steady, and a JVM that compiles nothing has no warm-up" {
	synthesize a.er <<-END
		process 100 java
		compile 1 4 5090 5100 A.m
		thread 100 0 main
		$(run_of 0 100 libjvm.so@JavaMain interpreted@A.m)
		$(run_of 5000 5100 interpreted@A.m)
		$(run_of 9000 9200 code1@A.m)
		process 200 java
		thread 200 0 main
		$(run_of 0 300 libjvm.so@JavaMain interpreted@A.m)
		end 9200
	END
	yields '.verdict[].text[0]' -warmup a.er <<-'END'
		"java, Process 1, PID 100: Steady from 5.100 s, after 0.200 s of CPU time."
		"java, Process 2, PID 200: No method was compiled, so there was no warm-up."
	END
}

@test "code from before an attach has no time, and is counted in no slice" {
	synthesize a.er <<-END
		process 100 java
		compile 7 4 3 3 A.m found
		thread 100 0 main
		$(run_of 0 200 libjvm.so@JavaMain code7@A.m)
		end 200
	END
	yields '.rows[] | [.id, .time, .installed, .cpu]' -compilations a.er <<<'[7,null,null,0.2]'
	yields '[([.rows[].compilations] | add), .verdict[0].steady]' -warmup a.er <<<'[0,0]'
}

@test "compilations have their times, their CPU time and their end" {
	warming_jvm
	yields '.rows[] | [.name, .id, .tier, .osr, .time, .installed, .size, .compile_cpu, .cpu,
		.invalidated, .cause, .freed]' -name short -compilations a.er <<-'END'
		["A.hot",1,3,false,0.095,0.1,64,0,0.1,0.21,"replaced",0.95]
		["A.main",2,4,true,0.15,0.2,64,0.04,0.69,0.9,"deoptimized",null]
		["A.hot",3,4,false,0.16,0.21,64,0.02,0.099,null,null,null]
	END
	shows -printmode csv -deopts a.er <<-'END'
		expid,pid,time,id,tier,osr,size,installed,compile_cpu,cpu,invalidated,cause,trap,freed,kind,name,action,bci,line,site
		1,100,0.15,2,4,1,64,0.2,0.04,0.69,0.9,deoptimized,,,C2,A.main(double[]),,,,
	END
}

@test "time and process select compilations, and stacks only their CPU time" {
	local ids='[.rows[].id]'
	warming_jvm
	warming_jvm b.er
	yields "$ids" -time_select 150ms-160ms -compilations a.er <<<'[2]'
	yields "$ids" -filters 'TSTAMP > 150ms && TIER == 4' -compilations a.er <<<'[3]'
	yields "$ids" -filters '!(TSTAMP > 150ms || TIER == 4)' -compilations a.er <<<'[1,2]'
	yields "$ids" -filters 'TSTAMP > 150ms || TIER == 4' -cpu_select 1 -compilations a.er <<<'[1,2,3]'
	yields "$ids" -limit 2 -compilations a.er <<<'[1,2]'
	yields "$ids" -time_select -900ms -deopts a.er <<<'[]'
	yields '[.rows[].expid]' -filters 'EXPID == 2' -compilations a.er b.er <<<'[2,2,2]'
	yields '[.rows[].cpu]' -stack_select hot -compilations a.er <<<'[0.1,0.3,0.099]'
}

@test "tiers shows a method's versions and where it was inlined" {
	warming_jvm
	shows -name short -tiers A.hot a.er <<-'END'
		Versions of A.hot

		 Time ID Tier OSR Bytes Compiling Running Until Cause    Kind        Name
		===== == ==== === ===== ========= ======= ===== ======== =========== =====
		            0                       0.100                interpreter A.hot
		0.095  1    3        64     0.      0.100 0.210 replaced C1          A.hot
		0.160  3    4        64     0.020   0.099                C2          A.hot

		Seen inlined in these, where Running is its own part

		 Time ID Tier OSR Bytes Compiling Running Until Cause       Kind Name
		===== == ==== === ===== ========= ======= ===== =========== ==== ======
		0.150  2    4 yes    64     0.040   0.300 0.900 deoptimized C2   A.main
	END
	yields '[.rows[].id], [.inlined[].id]' -time_select 950ms- -tiers 'A.hot(double[])' a.er <<-'END'
		[3]
		[]
	END
	refuses "no sampled or compiled Java method is called 'A.cold'" -tiers A.cold a.er
}

@test "GC pauses are listed in order, and select their samples" {
	warming_jvm
	yields '.rows[] | [.gcevent, .name, .time, .duration, .cpu]' -gcevents a.er <<-'END'
		[1,"Young",0.5,0.01,0.01]
		[2,"Full",0.7,0.005,0.005]
	END
	yields '[.rows[].gcevent]' -filters 'GCEVENT_MAP == 2' -gcevents a.er <<<'[2]'
	selects 10 -filters 'GCEVENT_MAP == 1'
	selects 1046 -filters '!GCEVENT_MAP'
}

@test "COMPILING selects a compiler's samples by method, and keeps their stacks" {
	warming_jvm
	selects 40 -filters 'COMPILING IN FNAME("A.main")'
	selects 60 -filters 'COMPILING == FNAME("A\..*")'
	selects 1041 -filters 'COMPILING != FNAME("A.hot")'
	equal "$(folded a.er -viewmode expert -filters 'THRID == 2')" \
		'CompileBroker::compiler_thread_loop;C2Compiler::compile_method 60000'
	run -0 mx display -filters 'COMPILING IN FNAME("B.m")' -functions a.er
	contains "$output" "'B.m' matches no method whose compilation was sampled"
}

@test "in CSV, each section of each slice has its keys" {
	warming_jvm
	run -0 mx display -printmode csv -foreach 500ms 'warmup 1s' a.er
	equal "$(grep ^slice <<<"$output" | cut -d, -f4 | xargs)" \
		'cpu steady interpreter cause cpu steady interpreter cause'
}

@test "impossible times and missing code are damage, and the rest is reported" {
	synthesize a.er <<-END
		process 100 java
		compile 1 4 1 2 A.m
		raw jitmap invalidation 9223372036854775807 1000001 1
		raw jitmap invalidation 5 77 1
		raw events gc_pause 5 18446744073709551615 Endless
		raw events safepoint 9223372036854775807 1 Late 1
		raw events jit 9223372036854775807 1 1 1 1 1
		thread 100 0 main
		sample 3 1 0 libjvm.so@JavaMain code1@A.m
		raw stacks frame 500 6 4000000000 0 0
		raw stacks stack 500 500 500
		raw samples sample 4000000 500 1000000 0 0 0
		raw samples sample 4000000 1 1000000 0 0 99
		end 5
	END
	run -1 --separate-stderr mx display -printmode json -compilations -gcevents -warmup a.er
	equal "$(jq -sc '[.[0].rows[].cause, .[1].rows, .[2].rows[].cpu]' <<<"$output")" '[null,[],0.003]'
}

@test "without a JVM, and with a bad slice, the reports say so" {
	small_experiment
	for report in warmup compilations deopts gcevents safepoints inlining; do
		refuses 'no HotSpot JVM was recorded' "-$report" a.er
	done
	refuses 'no HotSpot JVM was recorded' -tiers A.m a.er
	warming_jvm b.er
	refuses 'expected a duration' -warmup 0 b.er
	refuses 'more than 100000 slices' -warmup 1ns b.er
}

@test "the lists of a run's history follow the sort, or say that they can't" {
	warming_jvm
	ids() { mx display -printmode json "$@" a.er | jq -r '[.rows[] | .id // .gcevent] | join(" ")'; }
	equal "$(ids -compilations)" '1 2 3'
	equal "$(ids -sort e.totalcpu -limit 1 -compilations)" 2
	equal "$(ids -sort -i.totalcpu -compilations)" '3 1 2'
	equal "$(ids -sort name -compilations)" '1 3 2'
	equal "$(ids -sort name -gcevents)" '2 1'
	contains "$(mx display -metrics size:e.totalcpu -sort size -compilations a.er 2>&1)" 'sorts only by'
}

@test "compilations are listed by their cost, and summed by method" {
	warming_jvm
	yields '[.rows[].id]' -limit 2 -compilations cost a.er <<<'[2,3]'
	yields '.rows[] | [.name, .compilations, .deoptimizations, .compile_cpu, .cpu]' \
		-name short -compilations methods a.er <<-'END'
			["A.main",1,1,0.04,0.69]
			["A.hot",2,0,0.02,0.199]
		END
	refuses 'cost' -compilations size a.er
}

@test "a deoptimisation has the place of its trap, also in tiers" {
	local trap='.rows[] | select(.trap) | [.name, .trap, .action, .site, .line, .bci]'
	synthesize a.er <<-END
		process 100 java
		compile 1 4 1 2 A.main
		trap 1 5 unstable_if reinterpret A.inner 12
		thread 100 0 main
		sample 3 1 0 libjvm.so@JavaMain code1@A.main
		end 9
	END
	yields "$trap" -name short -deopts -tiers A.main a.er <<-'END'
		["A.main","unstable_if","reinterpret","A.inner",12,19]
		["A.main","unstable_if","reinterpret","A.inner",12,19]
	END
	contains "$(mx display -name short -tiers A.main a.er)" 'A.main reinterpret   12 A.inner'
}

@test "a safepoint has the time to reach it apart from its work, and the code that was late" {
	synthesize a.er <<-END
		process 100 java
		raw events gc_pause 100000000 105000000 Young 100000000
		raw events safepoint 300000000 2000000 ThreadDump 500000
		raw events safepoint 20000000 1000000 Cleanup 0
		thread 100 0 main
		$(run_of 0 198 libjvm.so@JavaMain tier4@A.batch+A.noPoll)
		$(run_of 198 200 tier4@A.batch)
		thread 101 0 reader
		$(run_of 0 400 libjvm.so@JavaMain tier4@A.read wrapper@A.inflate libz.so@inflate)
		end 400
	END
	yields '.rows[] | [.time, .reach, .duration, .operation, .late]' -name short -safepoints a.er <<-'END'
		[0.02,null,0.001,"Cleanup",null]
		[0.1,0.1,0.005,"Young","A.noPoll"]
		[0.3,0.0005,0.0015,"ThreadDump",null]
	END
	yields '[.rows[].late]' -name short -thread_select 2 -time_select 50ms-150ms -safepoints a.er <<<'["A.noPoll"]'
	yields '.rows[] | [.time, .reach, .duration, .cpu]' -gcevents a.er <<<'[0.1,0.1,0.005,0.005]'
}

@test "calls that C2 kept have the time of the callee's own code, and a reason" {
	synthesize a.er <<-END
		process 100 java
		method A.big 400
		method A.bulky 100
		method A.rare 10
		method A.deep 10
		method A.one 10
		raw jitmap option MaxInlineLevel 2
		raw jitmap option InlineSmallCode 60
		compile 1 4 1 2 A.bulky
		compile 2 4 3 4 A.main
		thread 100 0 main
		sample 5 64 0 libjvm.so@JavaMain code2@A.main:1 tier4@A.big kernel@fault
		sample 5 32 0 code2@A.main:2 code1@A.bulky
		sample 5 16 0 code2@A.main:3+A.helper:30 interpreted@A.rare
		sample 5 8 0 code2@A.main:4+A.helper:31+A.inner:40 tier4@A.deep
		sample 5 4 0 code2@A.main:5 'stub@vtable chunks'
		sample 5 2 0 code2@A.main:6 wrapper@A.native
		sample 5 1 0 code2@A.main:1 tier4@A.big
		sample 5 128 0 tier3@A.cold:7 tier4@A.one
		end 9
	END
	yields '.rows[] | [.caller, .line, .callee, .cpu, .reason, .stated]' -name short -inlining a.er <<-'END'
		["A.main",1,"A.big",0.065,"hot method too big",false]
		["A.main",2,"A.bulky",0.032,"already compiled into a big method",false]
		["A.helper",30,"A.rare",0.016,"low call site frequency",false]
		["A.inner",40,"A.deep",0.008,"inlining too deep",false]
		["A.main",5,null,0.004,"virtual call",false]
		["A.main",6,"A.native",0.002,"native method",false]
	END
	yields '[.rows[].line]' -inlining A.helper a.er <<<'[30]'
	refuses "no sampled or compiled Java method is called 'A.none'" -inlining A.none a.er
}

@test "a stated reason is that of its own call, and the source has reasons and traps at their lines" {
	synthesize a.er <<-'END'
		process 100 java
		thread 100 0 main
		method A.big 400
		compile 1 4 0 1 A.main
		compile 2 4 0 1 A.big
		trap 1 8 unstable_if reinterpret A.main 2
		raw events refusal 0 1 8 A::big 'size > DesiredMethodLimit'
		raw events refusal 0 1 3,9 A::big 'of another path'
		raw events refusal 0 1 9 A::bigger 'of another callee'
		raw events refusal 0 1 10,37 A::big 'of the first wrapper'
		raw events refusal 0 1 11,37 A::big 'of the second'
		raw events refusal 0 2 9 A::big 'of another compilation'
		sample 2 8 0 libjvm.so@JavaMain code1@A.main:1 code2@A.big:20
		sample 3 4 0 libjvm.so@JavaMain code1@A.main:2 code2@A.big:20
		sample 4 2 0 libjvm.so@JavaMain code1@A.main:3+A.wrap:30 code2@A.big:20
		end 9
	END
	yields '.rows[] | [.line, .reason, .stated]' -inlining a.er <<-'END'
		[1,"size > DesiredMethodLimit",true]
		[2,"hot method too big",false]
		[30,"of the first wrapper",true]
	END
	yields '.rows[] | select(.kind != "function") | .line // .text' -name short -source A.main a.er <<-'END'
		1
		"Not inlined (size > DesiredMethodLimit): 0.008 s in A.big"
		2
		"Deoptimised at 0.008 s: unstable_if"
		"Not inlined (likely hot method too big): 0.004 s in A.big"
		3
		20
		30
		"Not inlined (of the first wrapper): 0.002 s in A.big"
	END
}
