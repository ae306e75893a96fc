#!/usr/bin/env bats

load ../../helpers
load ../display/common
load viewers

# pprof ARGUMENTS...: what Go's pprof says of the file `out`, in ms.
pprof() {
	go tool pprof -unit=ms -nodefraction=0 "$@" out
}

# top ARGUMENTS...: its table, as shown_by_mx prints mx's.
top() {
	pprof -top "$@" | sed -En 's/^ *([0-9.]+)(ms)? +[0-9.]+% +[0-9.]+% +([0-9.]+)(ms)? +[0-9.]+% +/\1 \3 /p' |
		awk '{ $1 = int($1 + 0.5); $2 = int($2 + 0.5); print }' | sort
}

@test "pprof shows mx's times for every function of a recording, in each view mode" {
	needs go
	local experiment=$TOP/testsuite/fixtures/version-1.er
	mx display -export pprof out "$experiment"
	diff <(shown_by_mx "$experiment" | cut -d' ' -f1,3- | grep -v '^0 ') \
		<(top | cut -d' ' -f1,3- | grep -v '^0 ')
	contains "$(top -lines)" '42 42 inlined tiny.c:7'
	contains "$(top -lines)" '12 12 MxV.initialize(double[][], double[]) MxV.java:13'
	for mode in user expert machine; do
		mx display -viewmode $mode -export pprof out "$experiment"
		near "$(pprof -top | sed -En 's/.* of ([0-9.]+)ms total$/\1/p')" "1000 * $(total "$experiment")" 0.01
	done
}

@test "pprof follows the selection, and has threads and load objects" {
	needs go
	small_experiment
	mx display -export pprof out a.er
	diff <(shown_by_mx a.er) <(top)
	diff <(shown_by_mx -thread_select /worker-2/ a.er) <(top -tagfocus=thread=worker-2 | grep -v '^0 0')
	equal "$(top -tagfocus=pid=200 | grep -v '^0 0')" $'0 64 main\n64 64 spin'
	contains "$(pprof -raw)" /synthetic/libc.so.6
	mx display -time_select 1s-2.5s -export pprof out a.er
	diff <(shown_by_mx -time_select 1s-2.5s a.er) <(top)
	contains "$(pprof -top)" 'Duration: 1.50s, Total samples = 22ms'
	mx display -filters False -export pprof out a.er
	contains "$(pprof -top)" 'Total samples = 0'
}

@test "pprof has every event, and starts with the sort metric's" {
	needs go
	synthesize a.er <<-'END'
		process 1 app
		thread 1 0 main
		sample 1 4 0 main spin
		event faults Faults count
		sample 2 700 0 main touch
		end 3
	END
	mx display -sort e.faults -export pprof out a.er
	contains "$(go tool pprof -top out)" 'of 700 total'
	equal "$(top -sample_index=cpu | grep -v '^0 0')" $'0 4 main\n4 4 spin'
}
