#!/usr/bin/env bats
# `platform` under selections, foreach and compare, and the other reports on platform data.
# shellcheck disable=SC2154 # bats's run sets stderr

load usage

# A profile of 10 s beside three_intervals, which ran `peak` in its busiest second.
with_profile() {
	synthesize "$1" <<-'END'
		process 100 app
		thread 100 0 main
		sample 2500 1000 0 main work
		sample 4500 1000 0 main peak
		thread 101 0 other
		sample 7000 10 0 main save
		raw log mark 6000000000 save
		end 10000
	END
	record "$1" <<-'END'
		cpu 0-3 0.5 0
		run 4
		cpu 0-3 1 0
		run 1
		cpu 0-3 0 0
		run 5
	END
}

@test "time_select takes parts of rows in proportion" {
	three_intervals
	equal "$(figures cpu.busy -time_select 2s-6s -platform a.er)" '95 100'
	equal "$(figures cpu.busy -time_select 1.25s-2.25s -platform a.er)" '23.75 23.75'
	equal "$(figures disk.write -time_select 5.5s-7.5s -platform a.er)" '384000000 512000000'
	equal "$(figures cpu.busy -time_select 20s- -platform a.er)" 'null null'
	contains "$(mx display -time_select 20s- -platform a.er)" 'No recorded time is selected.'
}

@test "mark_select, sample_select and filters choose times without any thread" {
	three_intervals
	equal "$(figures cpu.busy -mark_select compute -platform a.er)" '95 100'
	equal "$(figures cpu.busy -mark_select compute -time_select 5s- -platform a.er)" '90 90'
	equal "$(figures cpu.busy -sample_select 1,3 -platform a.er)" '3.333333 5'
	equal "$(figures cpu.busy -filters 'TSTAMP >= 4s && TSTAMP < 6s' -platform a.er)" '95 100'
	refuses 'platform data belongs to no thread' -thread_select /main/ -platform a.er
}

@test "foreach goes by marks and by time without any thread" {
	three_intervals
	yields '[.slice, .verdicts[0].limit, .rows[0].mean]' -foreach mark platform a.er <<-'END'
		["compute","cpu",95]
		["save","disk",5]
	END
	shows -printmode csv -time_select 3s-9s -foreach 4s 'platform series cpu.busy 1min' a.er <<-'END'
		slice,expid,start,end,cpu.busy
		0s-4s,1,3,4,95
		4s-8s,1,4,8,50
		8s-12s,1,8,9,5
	END
}

@test "compare shows values, differences and ratios, and marks what is not scatter" {
	record one.er <<<$'cpu 0 1 0\nset disk.write_bytes sda 1024000 0.9\nrun 5'
	record two.er <<<$'cpu 0-3 1 0\nset disk.write_bytes sda 1126400 0.9\nset disk.busy_time sdb 0.5\nrun 4'
	yields '.sides, (.rows[0] | [.name, .["mean.1", "mean.2", "mean.2.delta", "mean.2.ratio",
		"mean.2.significant"]]), (.rows[] | select(.name == "disk.write")["mean.2.significant"]),
		[.verdicts[].limit]' -compare on -platform one.er two.er <<-'END'
		["one.er","two.er"]
		["cpu.busy",25,100,75,4,true]
		false
		["one core","cpu"]
	END
	contains "$(mx display -compare delta -platform one.er two.er | tr -s ' ')" \
		'25.0 % +75.0 %* 25.0 % +75.0 % CPU busy'
	contains "$(mx display -compare ratio -platform one.er two.er | tr -s ' ')" \
		'1.00 x 4.000* 1.00 x 4.000 CPUs in use'
	yields '.rows[] | select(.name == "disk.busy" and .device == "sdb") |
		[.["mean.1", "mean.2", "mean.2.delta"]]' -compare on -platform disks one.er two.er \
		<<<'[null,50,null]'
	yields '[.slice, .rows[].limit]' -compare on -platform intervals one.er two.er <<-'END'
		["one.er","one core"]
		["two.er","cpu"]
	END
}

@test "baseline compares two intervals, and machines are never summed" {
	three_intervals
	yields '.rows[0] | [.["mean.1", "mean.2"]]' -baseline 'mark_select compute' -mark_select save \
		-platform a.er <<<'[95,5]'
	record b.er <<<$'cpu 0-3 1 0\nrun 10'
	yields '.rows[] | select(.name == "cpu.busy") | [.expid, .mean]' -platform a.er b.er \
		<<<$'[1,40]\n[2,100]'
	printf '%s\n' a.er b.er >both.erg
	yields '.rows[0]["mean.1"]' -compare on -platform both.erg b.er <<<70
}

@test "the busiest second comes with the command that shows its stacks" {
	with_profile "it's.er"
	local command
	command=$(mx display -platform "it's.er" | sed -n 's/^Its stacks: //p')
	contains "$command" '-time_select 4s-5s'
	run -0 eval "$command"
	contains "$output" peak
	lacks "$output" work
}

@test "that command counts from the experiment's own start, even if the report is aligned" {
	local start
	for start in 1 4; do
		with_profile $start.er
		jq ".clocks.realtime_ns = ${start}e9" $start.er/experiment.json >manifest
		mv manifest $start.er/experiment.json
	done
	run -0 mx display -align on -platform 1.er 4.er
	contains "$output" 'Busiest second: 7s-8s'
	contains "$output" '-time_select 4s-5s -calltree 4.er'
}

@test "a selection of threads or stacks narrows nothing, and says so" {
	with_profile a.er
	run -0 --separate-stderr figures cpu.busy -thread_select 2 -stack_select save -platform a.er
	equal "$output" '30 100'
	contains "$stderr" "whole machine: 'thread_select'"
	equal "$(figures cpu.busy -mark_select save -platform a.er)" '0 0'
}

@test "an experiment without platform data is told how to get it" {
	small_experiment
	refuses "a.er has no platform data; record it with 'mx collect --platform'" -platform a.er
	three_intervals b.er
	refuses 'a.er has no platform data' -compare on -platform b.er a.er
	run -0 --separate-stderr figures cpu.busy -platform a.er b.er
	equal "$output" '40 100'
	contains "$stderr" 'a.er has no platform data'
	run -0 --separate-stderr mx display -summary -header a.er
	lacks "$output" latform
}

@test "summary and header point to platform, with and without samples" {
	with_profile both.er
	yields '[.rows[0].totalcpu, .platform[0].busiest_second]' -summary both.er <<<'[2.01,"4s-5s"]'
	three_intervals
	run -0 mx display -mark_select save -summary -header a.er
	contains "$output" 'Likely limit: disk'
	contains "$output" "The 'platform' command"
	contains "$output" 'Duration (secs.): 10.000'
	contains "$output" 'Ending: the recording was stopped'
	lacks "$output" 'Process pid'
}

@test "without samples, marks are listed and tables of metrics draw one warning" {
	three_intervals
	yields '.rows[] | [.name, .start, .end]' -marks a.er <<<$'["compute",2,6]\n["save",6,10]'
	run -0 --separate-stderr mx display -seconds -functions a.er
	equal "$(grep -c "only platform data; 'platform' shows it" <<<"$stderr")" 1
}

@test "a killed recorder's rows count to the last" {
	record a.er <<<$'mark only\ncpu 0-3 1 0\nrun 3\nkill'
	run -0 --separate-stderr mx display -printmode json -mark_select only -platform a.er
	contains "$stderr" unfinished
	equal "$(jq '.verdicts[0].recorded' <<<"$output")" 3
}
