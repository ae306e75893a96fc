load ../../helpers
load common

@test "functions has gprofng's layout" {
	small_experiment
	shows -functions a.er <<'END'
Functions sorted by metric: Exclusive Total CPU Time

Excl. Total   Incl. Total    Name
CPU           CPU
 sec.      %   sec.      %
0.127 100.00  0.127 100.00   <Total>
0.071  55.91  0.071  55.91   spin
0.032  25.20  0.032  25.20   <Unsampled>
0.016  12.60  0.016  12.60   fault
0.008   6.30  0.011   8.66   outer
0.      0.    0.006   4.72   inner
0.      0.    0.079  62.20   main
0.      0.    0.016  12.60   memcpy
0.      0.    0.016  12.60   start
END
}

@test "metrics chooses columns, and the sort follows it" {
	small_experiment
	shows -metrics 'i%totalcpu:e!totalcpu:size:address' -sort i.totalcpu -limit 3 -functions a.er <<'END'
Functions sorted by metric: Inclusive Total CPU Time

Incl.   Size  PC Addr.       Name
Total
CPU
     %
100.00   0    0:0x00000000   <Total>
 62.20  16    4:0x00001000   main
 55.91  16    4:0x00001020   spin
END
	equal "$(rows -metrics i.totalcpu -limit 2 -functions a.er)" '<Total>|main'
	equal "$(rows -metrics i.totalcpu -metrics default -sort -name -limit 3 -functions a.er)" \
		'<Total>|start|spin'
	equal "$(rows -sort -i.totalcpu -limit 3 -functions a.er)" '<Total>|inner|outer'
	refuses "unknown metric 'cycles'" -metrics e.totalcpu:i.cycles -functions a.er
}

@test "calltree draws its branches" {
	small_experiment
	shows -ctree a.er <<'END'
Functions Call Tree. Metric: Attributed Total CPU Time

Attr. Total    Name
CPU
 sec.      %
0.127 100.00   +-<Total>
0.079  62.20     +-main
0.064  50.39     | +-spin
0.011   8.66     | +-outer
0.002   1.57     | | +-inner
0.002   1.57     | | | +-spin
0.001   0.79     | | +-spin
0.004   3.15     | +-inner
0.004   3.15     |   +-spin
0.032  25.20     +-<Unsampled>
0.016  12.60     +-start
0.016  12.60       +-memcpy
0.016  12.60         +-fault
END
}

@test "callers and callees each add up to the inclusive time under recursion" {
	synthesize a.er <<-'END'
		process 1 app
		thread 1 0 main
		sample 1 1 0 main fib*3
		sample 2 3 0 main fib*2 add
		end 3
	END
	shows -sort i.totalcpu -limit 2 -gprof a.er <<'END'
Callers and callees sorted by metric: Attributed Total CPU Time

Attr. Total    Name
CPU
 sec.      %
0.004 100.00  *<Total>
0.004 100.00   main

Attr. Total    Name
CPU
 sec.      %
0.004 100.00   main
0.      0.     fib
0.001  25.00  *fib
0.003  75.00   add
0.      0.     fib
END
}

@test "the deepest stacks are reported, in output of linear size" {
	synthesize a.er <<-'END'
		process 1 app
		thread 1 0 main
		sample 1 1 0 main down*32766 leaf
		end 3
	END
	mx display -calltree -gprof -export folded out a.er >text
	contains "$(grep -m 1 leaf text)" '+-(depth 32768) leaf'
	holds "$(wc -c <text) < 32768 * 600"
	equal "$(tr ';' '\n' <out | wc -l)" 32768
	selects 1 -filters 'FNAME("down|leaf") IN STACK'
}

@test "threads are numbered by their start, across processes" {
	small_experiment
	shows -threads a.er <<'END'
Objects sorted by metric: Exclusive Total CPU Time

Excl. Total    Name
CPU
 sec.      %
0.127 100.00   <Total>
0.064  50.39   Process 2, Thread 2 (worker-1)
0.048  37.80   Process 1, Thread 3 (worker-2)
0.015  11.81   Process 1, Thread 1 (main)
END
}

@test "the other groupings" {
	small_experiment
	shows -printmode csv -metrics e.totalcpu -sort name -seconds -samples -cpus -processes \
		-experiment_ids -objects a.er <<'END'
e.totalcpu,name,second
0.127,<Total>,
0.001,Second of execution 0,0
0.006,Second of execution 1,1
0.088,Second of execution 2,2
0.032,Second of execution 3,3
e.totalcpu,name,sample
0.127,<Total>,
0.003,Sample 1,1
0.02,Sample 2,2
0.104,Sample 3,3
e.totalcpu,name,cpuid
0.127,<Total>,
0.032,<Unknown>,-1
0.019,CPU 0,0
0.076,CPU 1,1
e.totalcpu,name,expid,pid
0.127,<Total>,,
0.063,"app, Process 1, PID 100",1,100
0.064,"child, Process 2, PID 200",1,200
e.totalcpu,name,expid
0.127,<Total>,
0.127,"Experiment 1, a.er",1
e.totalcpu,name
0.127,<Total>
0.032,<Unknown>
0.016,[kernel]
0.079,<app> (/synthetic/app)
0,<libc.so.6> (/synthetic/libc.so.6)
END
}

@test "fsingle shows every function of a name, or one" {
	synthesize a.er <<-'END'
		process 1 app
		thread 1 0 main
		sample 1 1 0 _Z4worki
		sample 2 3 0 _Z4worki _Z4workd
		end 3
	END
	shows -fsingle work 1 a.er <<'END'
work(int)
  Exclusive Total CPU Time: 0.001 ( 25.00%)
  Inclusive Total CPU Time: 0.004 (100.00%)
                      Size: 16
                PC Address: 4:0x00001000
               Source File: (unknown)
               Load Object: /synthetic/app
              Mangled Name: _Z4worki
END
	equal "$(rows -fsingle work a.er)" 'work(int)|work(double)'
	equal "$(rows -name short -functions a.er)" '<Total>|work|work'
	equal "$(rows -name mangled:soname -functions a.er)" '<Total>|_Z4workd [app]|_Z4worki [app]'
	refuses 'from 1 to 2' -fsingle work 3 a.er
	refuses "no sampled function is called 'wor'" -fsingle wor a.er
}

@test "the lists say what can be selected" {
	small_experiment
	shows -thread_select 1-2 -thread_list -cpu_list -sample_list -exp_list a.er/ <<'END'
Exp Sel Total
=== === =====
  1 1-2     4

Exp Sel Total
=== === =====
  1 all     2

Exp Sel Total
=== === =====
  1 all     3

ID Sel PID Experiment
== === === ==========
 1 yes 100 a.er
END
	contains "$(rows -object_list a.er)" '|<app>|<libc.so.6>'
	equal "$(rows -metric_list a.er)" 'e.%totalcpu|i.%totalcpu|size|address|name'
	contains "$(rows -describe a.er)" 'TSTAMP|Seconds|'
	contains "$(mx display -lwp_list a.er)" '1 all     4'
}

@test "header and overview describe the recording" {
	small_experiment
	equal "$(mx display -header -printmode json a.er |
		jq -c '.rows[] | [.command, .pid, .duration, .processes, .threads, .samples, .damage]')" \
		"[\"./app 'two words'\",100,3.2,2,4,7,[]]"
	run -0 mx display -time_select 2s- -overview a.er
	contains "$output" 'Selection: time_select 2s-'
	contains "$output" 'Total CPU Time: 0.120'
}

@test "several experiments are summed, and a file in both is one object" {
	small_experiment a.er
	small_experiment 'b c.er'
	equal "$(rows -limit 3 -functions a.er 'b c.er')" '<Total>|spin|<Unsampled>'
	selects 254 'b c.er'
	selects 79 -thread_select 1:1+2:2 'b c.er'
	selects 127 -filters 'EXPID == 2' 'b c.er'
	contains "$(rows -threads a.er 'b c.er')" 'Experiment 2, Process 1, Thread 1 (main)'
}

@test "a second kind of event is another metric on the same stacks" {
	synthesize a.er <<-'END'
		process 1 app
		thread 1 0 main
		sample 1 5 0 main work
		event faults 'Page Faults' ''
		sample 2 70 0 main touch
		end 3
	END
	shows -printmode json -sort e.faults -limit 2 -functions -export folded - a.er <<'END'
{"report":"functions","rows":[{"name":"<Total>","e.totalcpu":0.005,"i.totalcpu":0.005,"e.faults":70},{"name":"touch","e.totalcpu":0,"i.totalcpu":0,"e.faults":70}]}
main;touch 70
END
}

@test "an experiment without samples has empty reports" {
	synthesize a.er <<<'end 1'
	for report in functions gprof calltree threads seconds objects; do
		equal "$(rows "-$report" a.er)" '<Total>'
	done
	run -0 mx display -header -overview -foreach thread functions -export folded - a.er
}

@test "under a baseline, only lists and descriptions show no sides" {
	small_experiment
	mx display -printmode json -help |
		jq -r '.rows[] | select(.usage | test("^[-a-z_]+(, \\w+)?( \\[.*)?$")).name' >commands
	# A report of what was not recorded fails, and prints nothing.
	while read -r command; do
		mx display -printmode json -baseline 'time_select 0-1s' "-$command" a.er || true
	done <commands >reports 2>errors
	equal "$(jq -r 'select(.sides or .slice | not).report' reports | grep -v '_list$' | xargs)" \
		'describe header help version'
}

@test "groups by experiment are shown for each side in turn, as no other side has them" {
	small_experiment
	small_experiment b.er
	for report in experiment_ids 'indxobj Experiment_IDs' 'group cpu/experiment' 'group experiment_ids'; do
		# shellcheck disable=SC2086 # a command and its argument
		yields .slice -compare on -$report a.er b.er <<<$'"a.er"\n"b.er"'
	done
	yields .sides -compare on -group host a.er b.er <<<'["a.er","b.er"]'
	yields '.sides | length' -baseline 'time_select 0-1s' -experiment_ids a.er <<<2
}
