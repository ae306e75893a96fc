load ../../helpers
load ../display/common

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	small_experiment
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export HOME=$BATS_TEST_TMPDIR
	ln -s "$BATS_FILE_TMPDIR/a.er" .
}

# groups ARGUMENTS...: each row's name and milliseconds, on one line.
groups() {
	mx display -printmode json "$@" |
		jq -r '[.rows[1:][] | "\(.name)=\(.["e.totalcpu"] * 1000 | round)"] | join("|")'
}

@test "group shows a chain of keys as a tree" {
	shows -group pool/module/function a.er <<'END'
Groups by pool/module/function, sorted by metric: Exclusive Total CPU Time

Excl. Total    Name
CPU
 sec.      %
0.127 100.00   +-<Total>
0.112  88.19     +-worker-*
0.064  50.39     | +-app
0.064  50.39     | | +-spin
0.032  25.20     | +-<Unsampled>
0.032  25.20     | | +-<Unsampled>
0.016  12.60     | +-[kernel]
0.016  12.60     |   +-fault
0.015  11.81     +-main
0.015  11.81       +-app
0.008   6.30         +-outer
0.007   5.51         +-spin
END
}

@test "the limit holds in each group, and programs get each row's path" {
	shows -printmode csv -limit 2 -sort name -group ' CPU / second' a.er <<'END'
e.totalcpu,e.totalcpu%,name,depth,by.cpu,by.second
0.127,100.00,<Total>,0,,
0.032,25.20,<Unknown>,1,<Unknown>,
0.032,25.20,Second of execution 3,2,<Unknown>,Second of execution 3
END
	equal "$(groups -limit 3 -time_select -2.9s -group process/function a.er)" \
		'app, Process 1, PID 100=31|fault=16|outer=8'
}

@test "every key divides the whole selection" {
	local keys
	keys=$(mx display -printmode json -describe | jq -r '[.keys[].name] | join("/")')
	equal "$keys" experiment/process/pool/thread/module/file/class/function/line/tier/label/cpu/second/rank/host
	yields '[.rows | group_by(.depth)[] | map(.["e.totalcpu"] * 1000 | round) | add] | length, unique' \
		-filters 'TSTAMP != 1s' -group "$keys" a.er <<<$'16\n[125]'
}

@test "pools differ in more than numbers, and C1 is not C2" {
	synthesize p.er <<-'END'
		process 1 java
		thread 1 0 pool-1-thread-10
		sample 1 1 0 f
		thread 2 0 pool-2-thread-9
		sample 1 2 0 f
		thread 3 0 'C1 CompilerThread0'
		sample 1 4 0 f
		thread 4 0 'C2 CompilerThread0'
		sample 1 8 0 f
		thread 5 0 'C2 CompilerThread1'
		sample 1 16 0 f
		thread 6 0 ''
		sample 1 32 0 f
		thread 7 0 T1
		sample 1 64 0 f
		end 2
	END
	equal "$(groups -sort name -group pool p.er)" \
		'<Unnamed>=32|C1 CompilerThread*=4|C2 CompilerThread*=24|T*=64|pool-*-thread-*=3'
}

@test "classes, tiers and files are those of the leaf that the view shows" {
	synthesize j.er <<-'END'
		process 1 java
		thread 1 0 main
		sample 1 1 0 interpreted@p/A.f
		sample 2 2 0 interpreted@p/A.f tier4@p/A.g+B.h
		sample 3 4 0 tier3@B.h
		sample 4 8 0 main _ZN2ns3BoxINS_1TEE3getEv
		sample 5 16 0 main _ZN2ns3BoxINS_1TEEltERKS2_
		sample 6 32 0 main _ZN2ns1VcvNS_1TEEv
		sample 7 64 0 main
		end 8
	END
	equal "$(groups -group class j.er)" '<No-class>=64|ns::V=32|ns::Box<ns::T>=24|B=6|p.A=1'
	equal "$(groups -viewmode machine -time_select -4ms -group class j.er)" \
		'B=4|p.A=2|<No-class>=1'
	equal "$(groups -sort name -group tier j.er)" \
		'<No-tier>=120|Tier 0 (interpreter)=1|Tier 3 (C1)=4|Tier 4 (C2)=2'
	equal "$(groups -group file j.er)" '<No-file>=120|Source.java=6|p/Source.java=1'
	contains "$(groups -group line j.er)" '|<Function: B.h(double[]), instructions without line numbers>=6|'
}

@test "a set is one row of threads, group and foreach" {
	local set=(-combine threads crew /^worker/)
	equal "$(groups "${set[@]}" -threads a.er)" 'crew=112|Process 1, Thread 1 (main)=15'
	yields '.rows[1] | [.expid, .pid, .thrid]' "${set[@]}" -threads a.er <<<'[1,null,null]'
	yields .slice "${set[@]}" -foreach thread functions a.er <<<$'"Process 1, Thread 1 (main)"\n"crew"'
	equal "$(groups -combine threads first 1-2 "${set[@]}" -group pool a.er)" 'first=79|crew=48'
	equal "$(groups "${set[@]}" -combine threads crew off -group pool a.er)" 'worker-*=112|main=15'
	equal "$(groups -combine modules 'all code' 'app, [kernel]' -group module a.er)" \
		'all code=95|<Unsampled>=32'
	yields '[.rows[1:][].name]' -combine modules 'all code' 'app,/synthetic/libc.so.6,[kernel]' -objects a.er <<<'["all code","<Unknown>"]'
	echo 'combine threads none /^nothing/' >.mxrc
	shows -limit 1 -printmode csv -group thread a.er <<<$'e.totalcpu,e.totalcpu%,name,depth,by.thread\n0.127,100.00,<Total>,0,'
}

@test "index objects have gprofng's layout and names" {
	shows -indxobj_define Half 'CPUID < 0 ? -1 : TSTAMP / 2s' -indxobj half a.er <<'END'
Objects sorted by metric: Exclusive Total CPU Time

Excl. Total    Name
CPU
 sec.      %
0.127 100.00   <Total>
0.088  69.29   Half 0x0000000000000001 (1)
0.032  25.20   <Unknown>
0.007   5.51   Half 0x0000000000000000 (0)
END
	equal "$(rows -indxobj_define Mine 1 -indxobj_list a.er)" \
		'Threads|CPUs|Samples|GCEvents|Seconds|Processes|Experiment_IDs|Mine'
	equal "$(mx display -indxobj Threads -indxobj CPUs -indxobj Samples -indxobj Seconds -indxobj Processes -indxobj Experiment_IDs a.er)" \
		"$(mx display -threads -cpus -samples -seconds -processes -experiment_ids a.er)"
	equal "$(groups -indxobj GCEvents a.er)" 'Not in any GCEvent=127'
}

@test "an index object serves in chains and filters" {
	local inner=(-indxobj_define Inner 0 -indxobj_define inner 'FNAME("inner") IN STACK')
	equal "$(groups "${inner[@]}" -thread_select 1 -group Inner/cpu a.er)" \
		'inner 0x0000000000000000 (0)=9|CPU 1=8|CPU 0=1|inner 0x0000000000000001 (1)=6|CPU 1=4|CPU 0=2'
	selects 4 "${inner[@]}" -filters 'Inner && CPUs == 1'
	selects 112 -indxobj_define Sum 'THRID + 1' -filters 'Sum * 2 > 4'
}

@test "bad keys, sets and definitions are refused" {
	refuses "did you mean 'function'" -group thread/fuction a.er
	refuses "'' is not one of" -group thread/ a.er
	refuses "'thread' is in the chain already" -group thread/Threads a.er
	refuses "did you mean 'Threads'" -indxobj Treads a.er
	refuses 'is predefined' -indxobj_define cpus 1 a.er
	refuses 'is a letter, then' -indxobj_define a/b 1 a.er
	refuses "unknown token 'X'" -indxobj_define X X a.er
	refuses 'division by zero' -indxobj_define X 1/CPUID -indxobj X a.er
	refuses 'division by zero at column 6' -indxobj_define X 1/CPUID -filters '1 && X' -functions a.er
	refuses 'takes no argument' -indxobj_define X 1+1 -filters 'X("a")' a.er
	refuses 'closing /' -combine threads x /a a.er
	refuses 'thread' -combine threads x 9 a.er
	refuses "no set of modules is called 'x'" -combine modules x off a.er
	run -0 mx display -combine modules x libnone.so a.er
	contains "$output" "'libnone.so' matches no modules"
}

@test "compared runs line their groups up, whatever their numbers" {
	synthesize b.er <<-'END'
		process 300 app
		thread 300 0 main
		sample 100 20 0 main outer spin
		thread 301 1 extra
		sample 100 1 0 main
		thread 302 2 worker-2
		sample 100 50 0 main
		end 200
	END
	local both='.rows[1:][] | [.name, .["e.totalcpu.1"], .["e.totalcpu.2"]]'
	yields "$both" -compare on -sort name -filters 'PID != 200' -threads a.er b.er <<'END'
["Process 1, Thread 1 (main)",0.015,0.02]
["Process 1, Thread 3 (worker-2)",0.048,0.05]
["Process 1, Thread 2 (extra)",0,0.001]
END
	yields "$both" -compare on -sort name -thread_select /main/ -group process/module/function a.er b.er <<'END'
["app, Process 1",0.015,0.02]
["app",0.015,0.02]
["outer",0.008,0]
["spin",0.007,0.02]
END
	yields .slice -compare on -experiment_ids a.er b.er <<<$'"a.er"\n"b.er"'
	yields '[.rows[].totalcpu]' -compare on -overview a.er b.er <<<'[0.127,0.071]'
	yields '[.slice, .rows[0].totalcpu]' -compare on -summary a.er b.er <<<$'["a.er",0.127]\n["b.er",0.071]'
	yields '[.slice, .rows[0].totalcpu]' -compare on -limit 1 -timeline 10s a.er b.er <<<$'["a.er",0.127]\n["b.er",0.071]'
}

@test "a filter on names survives the hiding of an object" {
	yields '.rows[0]["e.totalcpu"]' -filters 'FNAME("spin|memcpy") SOME IN STACK' -functions \
		-object_hide libc.so.6 -functions a.er <<<$'0.087\n0.071'
	yields '.rows[] | select(.selected != "show") | [.name, .selected]' \
		-object_hide libc.so.6 -object_list a.er <<<'["<libc.so.6>","hide"]'
}

@test "threads shows who held the GIL, if there was Python" {
	synthesize p.er <<-'END'
		process 1 python
		raw jitmap method 1 2 '' f '' a.py
		thread 1 0 MainThread
		sample 1 1 0 f
		gil 1
		sample 2 2 0 f
		thread 2 0 zipper
		sample 3 6 0 f
		gil 0
		sample 4 16 0 f
		end 5
	END
	shows -threads p.er <<'END'
Objects sorted by metric: Exclusive Total CPU Time

Excl. Total   GIL Held       Name
CPU
 sec.      %   sec.      %
0.025 100.00  0.008 100.00   <Total>
0.022  88.00  0.006  75.00   Process 1, Thread 2 (zipper)
0.003  12.00  0.002  25.00   Process 1, Thread 1 (MainThread)
END
	equal "$(groups -filters '!GIL' -group pool p.er)" 'zipper=16|MainThread=1'
	yields '.rows[0] | [.["gil.1"], .["gil.2"]]' -baseline 'time_select -3ms' -time_select 3ms- \
		-compare on -threads p.er <<<'[0.002,0.006]'
	lacks "$(mx display -threads a.er)" GIL
}

@test "the lists of metrics are those of their reports" {
	equal "$(rows -metrics i.totalcpu:e%totalcpu:size -cmetric_list a.er)" 'a.totalcpu|size|name'
	equal "$(rows -metrics i.totalcpu:size -indx_metric_list a.er)" 'e.totalcpu|name'
}
