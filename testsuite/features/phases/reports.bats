#!/usr/bin/env bats
# Phases, exactly, on synthetic experiments.
load ../../helpers
load ../display/common

three_phases() {
	synthesize "${1:-a.er}" <<-END
		process 100 app
		thread 100 0 main
		$(run_of 0 303 main load spin)
		$(run_of 303 707 main solve spin)
		$(run_of 2000 2300 main save libc.so@write)
		thread 101 0 helper
		$(run_of 400 404 start log)
		sample 2300 500 -1 unsampled
		end 2400
	END
}

@test "phases are told apart by callers too, and a pause belongs to the one before it" {
	three_phases
	shows -phases a.er <<-'END'
		Phase Start   End   CPU Typical function Top functions
		===== ===== ===== ===== ================ =============
		    1 0.    0.303 0.303 load             spin 100%
		    2 0.303 2.000 0.408 solve            spin 99%
		    3 2.000 2.400 0.800 save             write 38%
	END
}

@test "phase_select, PHASE and foreach agree, whatever else is selected" {
	three_phases
	three_phases b.er
	selects 408 -phase_select 2
	selects 1103 -phase_select 1,3
	selects 4 -thread_select 2 -viewmode machine -filters 'PHASE == 2'
	selects 1511 -phase_select 2 -phase_select all
	yields '[.slice, .rows[0]["e.totalcpu"]]' -time_select 500ms- -foreach phase functions a.er <<-'END'
		["Phase 2",0.207]
		["Phase 3",0.8]
	END
	yields '[.rows[] | [.expid, .phase]]' -phase_select 1:1+2:3 -phases a.er b.er <<<'[[1,1],[2,3]]'
	refuses 'there is no phase 4; they are numbered 1 to 3' -phase_select 4 -functions a.er
}

@test "neither the depth of a recursion nor the JVM's own threads make a phase" {
	synthesize a.er <<-END
		process 100 java
		thread 100 0 main
		$(run_of 0 400 main 'descend*3')
		$(run_of 400 800 main 'descend*9')
		thread 101 0 compiler
		$(run_of 0 300 libjvm.so@compile)
		end 800
	END
	equal "$(rows -phases a.er)" descend
}

@test "a JVM's start is not a phase, even if the compiled code is mostly in page faults" {
	synthesize a.er <<-END
		process 100 java
		thread 100 0 main
		$(run_of 0 250 interpreted@A.boot libjvm.so@load)
		$(run_of 250 900 tier4@A.work kernel@fault)
		end 900
	END
	equal "$(rows -phases a.er)" A.work
}

@test "an experiment without samples is one phase" {
	synthesize a.er <<<$'process 100 app\nthread 100 0 main\nend 50'
	yields '.rows[] | [.phase, .start, .end, .cpu, .name]' -phases a.er <<<'[1,0,0.05,0,null]'
}
