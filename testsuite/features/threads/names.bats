#!/usr/bin/env bats
# A thread that is renamed has each name for its time.

load ../../helpers
load ../display/common

# Thread 1 is main, task-1, other and task-1 again. Thread 2 only gets a better name.
renamed_experiment() {
	synthesize "${1:-a.er}" <<-'END'
		process 100 app
		thread 100 0 main
		raw events thread_name 1000000000 1 task "" "" 1
		raw events thread_name 1100000000 1 task-1 "" "" 0
		raw events thread_name 2000000000 1 other "" "" 1
		raw events thread_name 3000000000 1 task-1 "" "" 1
		sample 500 1 0 main
		sample 1000 2 0 main
		sample 2500 4 0 main
		sample 3500 8 0 main
		thread 101 10 app
		raw events thread_name 2000000000 2 task-2 "" "" 0
		sample 500 16 0 start
		end 4000
	END
}

@test "each name has a row, and joins its pool" {
	renamed_experiment
	yields '.rows[1:][] | "\(.name) \(.tid) \(."e.totalcpu")"' -threads a.er <<-'END'
		"Process 1, Thread 2 (task-2) 101 0.016"
		"Process 1, Thread 1 (task-1) 100 0.01"
		"Process 1, Thread 1 (other) 100 0.004"
		"Process 1, Thread 1 (main) 100 0.001"
	END
	equal "$(rows -group pool a.er)" '<Total>|task-*|other|main'
	contains "$(mx display -foreach thread functions a.er)" 'Thread 1 (main, task-1, other)'
	renamed_experiment b.er
	equal "$(rows -compare on -threads a.er b.er)" "$(rows -threads a.er)"
}

@test "a name selects its time, and a number the whole thread" {
	renamed_experiment
	selects 1 -thread_select /main/
	selects 26 -thread_select /task/
	selects 15 -thread_select 1
	selects 5 -filters 'THRID == 1 && !(THRID IN TNAME("task-."))'
	selects 4 -thread_select /other/ -time_select 1s-3s
	equal "$(rows -combine threads all /other/ -threads a.er)" '<Total>|Process 1, Thread 2 (task-2)|all'
}

# has_task NAME FUNCTION PERCENT: in a.er, that much of the function's time has the name.
has_task() {
	local samples
	samples=$(effective_samples a.er -filters "$(among "$2")")
	has_proportion "$samples * $(inclusive a.er "$2" -name short -thread_select "/^$1\$/") /
		$(inclusive a.er "$2" -name short)" "$samples" ">=$3"
}

@test "a native thread's samples have the name of their instant" {
	become_user
	for compiler in $(matrix gcc clang); do
		"$compiler" -O1 -g -pthread -I"$WORKLOADS" -o renamer "$BATS_TEST_DIRNAME/renamer.c"
		as_user mx collect -q -O a ./renamer
		has_task task-first first_task 95
		has_task task-second second_task 95
		run -0 rows -threads a.er
		contains "$output" 'Thread 2 (task-first)'
		lacks "$output" 'Thread 2 (renamer)'
	done
}

# A name that only the runtime knows is read a little later than the sample.
@test "so have a Java thread's, with the whole of a long name" {
	jdks=$("$TOP/scripts/find-jdks") || skip "no JDK was found"
	"${jdks%%$'\n'*}/bin/javac" -d . "$BATS_TEST_DIRNAME/Renamer.java"
	mx collect -q -O a "${jdks##*$'\n'}/bin/java" Renamer
	for task in first second; do
		for prefix in main- a-worker-of-the-pool-; do
			has_time a.er "Renamer.${task}_task" '>=0.2' -thread_select "/^$prefix$task\$/"
		done
	done
}

@test "and a Python thread's" {
	pythons=$("$TOP/scripts/find-pythons") || skip "no Python was found"
	mx collect -q -p hi -O a "${pythons%%$'\n'*}" "$BATS_TEST_DIRNAME/renamer.py"
	has_task task-first first_task 60
	has_task task-second second_task 60
}
