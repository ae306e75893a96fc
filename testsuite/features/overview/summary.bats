load ../../helpers
load ../display/common

# Idle for a fifth of the second, one thread for three tenths, and two for a half.
two_threads() {
	synthesize a.er <<-END
		setting interval_ns 1000000
		setting kernel_frames 1
		process 1 app
		thread 1 0 main
		$(run_of 200 1000 main spin)
		thread 2 500 helper
		$(run_of 500 900 start libc.so.6@memcpy)
		$(run_of 900 1000 truncated deep)
		$*
		end 1000
	END
}

@test "summary says where the time went, on how many CPUs, and what is missing" {
	two_threads raw log lost 5 7 0
	run -0 --separate-stderr mx display -summary a.er
	diff -u - <(echo "$output") <<'END'
           Experiment: a.er
              Command: ./app 'two words'
  Elapsed time (sec.): 1.000
      CPU time (sec.): 1.300
          CPUs in use: 1.30 of 2 on average (ok)
              Threads: 2
            Processes: 1

Top hotspots, by the time in their own code

     CPU sec. Module    Function
============= ========= ========
0.800  61.54% app       spin
0.400  30.77% libc.so.6 memcpy
0.100   7.69% app       deep

CPUs in use, averaged over slices of 0.01 s

CPUs Rating  Elapsed sec. Histogram
==== ====== ============= ====================
0    idle   0.200  20.00% ########
1    poor   0.300  30.00% ############
2    ideal  0.500  50.00% ####################

A thread that waits, even if only for a free CPU, uses none.

Quality of the data

              Samples: 1300, so percentages are good to 10.4 points
     Unsampled (sec.): 0.    (  0.00%)
     Truncated (sec.): 0.100 (  7.69%)
               Remedy: Build with unwind tables or frame pointers.
  Unnamed code (sec.): 0.    (  0.00%)
         Lost samples: 7
               Remedy: Record with a longer -p.
             Warnings: 1, which 'header' lists
END
}

BRIEF='[.rows[0] | .elapsed, .totalcpu, .threads] + [.histogram[].elapsed]'

@test "summary follows selections of time and of threads, and sums experiments" {
	two_threads
	yields "$BRIEF" -time_select 0.4s-0.7s -summary a.er <<<'[0.3,0.5,2,0,0.1,0.2]'
	yields "$BRIEF" -filters 'TSTAMP < 0.3s || TSTAMP >= 0.9s' -summary a.er <<<'[0.4,0.3,2,0.2,0.1,0.1]'
	yields "$BRIEF" -thread_select 2 -summary a.er <<<'[1,0.5,1,0.5,0.5,0]'
	yields "$BRIEF" -summary a.er a.er <<<'[2,2.6,4,0.4,0.6,1]'
	yields '[.hotspots[].name]' -limit 2 -summary a.er <<<'["spin","memcpy"]'
	yields '.rows[0].notes' -time_select 5s- -summary a.er <<<'["No CPU time is selected."]'
}

@test "time in which the recording was paused is not idle" {
	two_threads $'raw log state 0 1 1000000\nraw log state 155000000 0 1000000'
	yields "$BRIEF + [.rows[0].paused]" -summary a.er <<<'[1,1.3,2,0.045,0.3,0.5,0.155]'
}

@test "CPUs are rated against those that the run could use" {
	two_threads setting cpus 64
	yields '[.histogram[] | "\(.name) \(.rating)"] | join(",")' -summary a.er <<'END'
"0 idle,1-8 poor,9-16 poor,17-24 poor,25-32 poor,33-40 ok,41-48 ok,49-54 ok,55-56 ideal,57-64 ideal"
END
	rm -r a.er
	two_threads setting usable_cpus 1
	yields '[.histogram[] | .rating, .elapsed]' -summary a.er <<<'["idle",0.2,"ideal",0.8]'
}

@test "slices are no finer than the samples, and one thread never uses two CPUs" {
	synthesize a.er <<-END
		process 1 python
		thread 1 0 main
		$(seq -f 'sample %.0f 10.3 0 f' 5 10 1995)
		sample 1000 190 -1 unsampled
		end 2000
	END
	run -0 mx display -summary a.er
	contains "$output" 'slices of 0.1 s'
	contains "$output" '200, which saw only 92% of the CPU time'
	yields '[.histogram[].elapsed], .quality[0].unsampled, .quality[0].unsampled_remedy[0]' -summary a.er <<'END'
[0,2,0]
0.19
"8% is of unknown cause: 'mx doctor' tells how to sample more."
END
}

@test "a run that is too short says so, and shows no hotspots" {
	synthesize a.er <<<$'process 1 true\nthread 1 0 true\n'"$(run_of 0 3 main)"$'\nend 4'
	run -0 mx display -summary a.er
	contains "$output" 'This is too short to say where the time went.'
	lacks "$output" hotspots
	lacks "$output" Histogram
	synthesize b.er <<<$'process 1 off\nthread 1 0 off\nsample 900 900 -1 unsampled\nend 1000'
	yields '.rows[0].notes[], .quality[0].unsampled_remedy[]' -summary b.er <<'END'
"Too little was sampled to say where the time went."
"100% had no clock: record without -p off."
END
}

@test "hotspots tell compiled from interpreted Java, and both from stubs" {
	synthesize a.er <<-END
		process 1 java
		thread 1 0 main
		$(run_of 0 30 tier4@A.hot)
		$(run_of 30 40 interpreted@A.hot)
		$(run_of 40 60 interpreted@A.cold libjvm.so@allocate)
		$(run_of 60 70 tier4@A.hot stub@copy)
		end 70
	END
	yields '.hotspots[] | [.module, .text]' -summary a.er <<'END'
["[Compiled Java code]","A.hot(double[])  (20% interpreted)"]
["[Interpreted Java code]","A.cold(double[])"]
END
	yields '[.hotspots[].module]' -viewmode expert -summary a.er <<<'["[Compiled Java code]","libjvm.so","[Dynamic code]"]'
}

@test "timeline draws each thread, in the locale's characters and the terminal's width" {
	two_threads $'thread 3 0 "odd\\\\033[2J"\nsample 50 15 0 f\nraw events thread_end 300000000 3'
	COLUMNS=52 LC_ALL=C shows -timeline a.er <<'END'
Threads over time, in slices of 0.04 s

Thread       CPU sec. CPUs |0s       |0.4s     |0.8s
============ ======== ==== =========================
<Total>         1.315    2 .2...55555558############
1 main          0.800    1 .....####################
2 odd\x1b[2J    0.015    1 .4......
3 helper        0.500    1             5############

. idle   1-9 tenths busy   # busy on as many CPUs as the row has
END
	COLUMNS=52 LC_ALL=C.UTF-8 run -0 mx display -timeline a.er
	contains "$output" '····████████████████'
	for width in 40 80 200; do
		holds "$(COLUMNS=$width LC_ALL=C mx display -timeline a.er | grep '^=' | wc -L) <= $width"
	done
}

@test "timeline fits the selection, and gives programs the numbers" {
	two_threads
	contains "$(COLUMNS=80 mx display -filters 'TSTAMP >= 0.9s' -timeline a.er)" '|0.9s     |0.95s'
	shows -printmode csv -timeline 400ms a.er <<'END'
name,threads,expid,thrid,start,end,totalcpu
<Total>,2,,,0,0.4,0.2
<Total>,2,,,0.4,0.8,0.7
<Total>,2,,,0.8,1.2,0.4
"Process 1, Thread 1 (main)",1,1,1,0,0.4,0.2
"Process 1, Thread 1 (main)",1,1,1,0.4,0.8,0.4
"Process 1, Thread 1 (main)",1,1,1,0.8,1.2,0.2
"Process 1, Thread 2 (helper)",1,1,2,0.4,0.8,0.3
"Process 1, Thread 2 (helper)",1,1,2,0.8,1.2,0.2
END
	refuses 'more than 100000 slices' -timeline 1us a.er
	refuses 'expected a duration' -timeline 0 a.er
}

@test "a timeline of many threads shows pools, and the threads that stand out" {
	{
		echo 'process 1 app'
		seq 200 | awk '{ print "thread", $1, $1, "w-" $1; print "sample", $1, $1 == 7 ? 100 : 1, "0 f" }'
		printf 'thread %s 300 %s\nsample 300 %s 0 f\n' 301 log 3 302 timer 2
		echo 'end 400'
	} | synthesize a.er
	lanes() {
		mx display "$@" -timeline a.er | sed -En 's/^(.*[^ ]) +([0-9]+\.[0-9]{3}) .*/\1=\2/p' | paste -sd'|'
	}
	equal "$(lanes)" '<Total>=0.304|w-* (199 more)=0.199|7   w-7=0.100|201 log=0.003|202 timer=0.002'
	equal "$(lanes -limit 3)" '<Total>=0.304|w-* (200)=0.299|<Others> (2)=0.005'
	equal "$(lanes -combine threads crew /w/ -limit 9)" '<Total>=0.304|crew (200)=0.299|201 log=0.003|202 timer=0.002'
	yields '[.rows[].name] | unique | length' -timeline a.er <<<203
}

@test "statistics counts the readings of usage that are selected" {
	synthesize a.er <<-'END'
		process 1 sh
		thread 1 0 sh
		raw events usage 1000000000 300000000 100000000 2097152 50 1 1
		raw events thread_end 1500000000 1
		process 1 app
		thread 1 1500 app
		thread 2 2000 helper
		raw events usage 2000000000 700000000 100000000 4194304 60 1 1
		raw events usage 3000000000 2200000000 200000000 1048576 90 3 2
		end 3000
	END
	jq '.origin = "exec" | .start_ns = 1500000000' a.er/processes/2/process.json >patched
	mv patched a.er/processes/2/process.json
	shows -statistics a.er <<'END'
Aggregated statistics for selected samples

                 Experiment: a.er
          Start Time (sec.): 0.
            End Time (sec.): 3.000
            Duration (sec.): 3.000
   Total Thread Time (sec.): 4.000
  Average number of Threads: 1.333
                   User CPU: 2.200 ( 55.00%)
                 System CPU: 0.200 (  5.00%)
          Sleep or Wait CPU: 1.600 ( 40.00%)
          Minor Page Faults: 90
          Major Page Faults: 3
      Largest Process (KiB): 4096

These count whole processes, from one reading of their usage to the next.
END
	yields '.rows[0] | [.start, .end, .user, .system, .minor_faults]' -time_select 2s- -statistics 1 a.er <<<'[2,3,1.5,0.1,30]'
	yields '.rows[0].user' -statistics all a.er a.er <<<4.4
	refuses "number from 1 to 1" -statistics 2 a.er
	equal "$(rows -header 2 a.er ./a.er)" ./a.er
}
