#!/usr/bin/env bats
# mx mark, and what mx display does with marks.
load ../../helpers
load ../display/common

# The marks are out of order, and one follows the end, as when another process adds them.
marked_experiment() {
	synthesize a.er <<-'END'
		process 100 app
		thread 100 0 main
		sample 50 1 0 main
		sample 100 2 0 main
		sample 250 4 0 main
		sample 300 8 0 main
		raw log mark 300000000 round
		raw log mark 100000000 round
		end 400
		flush
		raw log mark 200000000 'a rest'
		raw log mark 200000000 rest
	END
}

# record_until_stopped NAME: in the background.
record_until_stopped() {
	mx collect -o "$1" sh -c 'until [ -e stop ]; do sleep 0.02; done' 2>"$1.log" 3>&- &
	started $! "$(recorded_pid "$1.log")"
	eventually test -s "$1.er/experiment.json"
}

@test "marks are listed in order, each until the next" {
	marked_experiment
	shows -marks a.er <<-'END'
		Mark Start   End   CPU Name
		==== ===== ===== ===== ======
		   1 0.100 0.200 0.002 round
		   2 0.200 0.200 0.    a rest
		   3 0.200 0.300 0.004 rest
		   4 0.300 0.400 0.008 round
	END
}

@test "mark_select takes all marks of a name, and foreach each in turn" {
	marked_experiment
	selects 10 -mark_select round
	selects 0 -mark_select 'a rest'
	selects 8 -mark_select round -time_select 200ms-
	selects 15 -mark_select round -mark_select all
	yields '[.slice, .rows[0]["e.totalcpu"]]' -mark_select round -foreach mark functions a.er <<-'END'
		["round",0.002]
		["round",0.008]
	END
	refuses "no mark is called 'roun'" -mark_select roun -functions a.er
	small_experiment b.er
	refuses 'there are no marks' -foreach mark functions b.er
}

@test "a program marks its own recording, from any directory" {
	compile ../phases/stages.c -o stages
	PATH=$PWD:$PATH mx collect -q -p 0.25 -o a sh -c \
		'cd / && mx mark first && stages 100 a && mx mark "and second" && stages 100 c'
	equal "$(rows -marks a.er)" 'first|and second'
	has_time a.er stage_a 0.1 -mark_select first
	has_time a.er stage_c 0.1 -mark_select 'and second'
	holds "$(inclusive a.er stage_a -mark_select first) == $(inclusive a.er stage_a)"
	holds "$(inclusive a.er stage_c -mark_select 'and second') == $(inclusive a.er stage_c)"
	holds "$(mx display -printmode json -sample_list a.er | jq '.rows[0].total') >= 3"
}

@test "from outside, the recording is the only one in the directory or is named" {
	record_until_stopped one
	mx mark alone
	record_until_stopped two
	run -1 mx mark unsure
	contains "$output" 'several experiments are being recorded'
	mx mark -e two named
	touch stop
	wait "${STARTED[0]}" "${STARTED[2]}"
	STARTED=()
	equal "$(rows -marks one.er)" alone
	equal "$(rows -marks two.er)" named
}

@test "a mark needs a text and a running recording" {
	marked_experiment
	run -1 mx mark text
	contains "$output" 'no experiment is being recorded'
	run -1 mx mark -e a.er text
	contains "$output" 'a.er is not being recorded'
	run -1 mx mark -e missing.er text
	contains "$output" missing.er
	run -2 mx mark
	run -2 mx mark ''
	run -2 mx mark two words
}
