#!/usr/bin/env bats
# Comparisons, exactly, on synthetic experiments.
load ../../helpers
load ../display/common
load pair

SIDES='.rows[] | [.name, .["e.totalcpu.1"], .["e.totalcpu.2"]]'

@test "on, delta and ratio have gprofng's layout, and off sums" {
	pair
	shows -metrics e.%totalcpu -limit 3 -compare on -functions -compare delta -functions \
		-compare ratio -metrics e.totalcpu -sort ratio -limit 0 -functions \
		-compare off -limit 1 -functions a.er b.er <<-'END'
		Functions sorted by metric: Exclusive Total CPU Time

		a.er          b.er
		Excl. Total   Excl. Total     Name
		CPU           CPU
		 sec.      %   sec.       %
		2.000 100.00  2.163  100.00   <Total>
		1.000  50.00  1.250*  57.79   parse
		0.900  45.00  0.910   42.07   solve

		* after a number: the difference exceeds sampling error and noise

		Functions sorted by metric: Exclusive Total CPU Time

		a.er          b.er
		Excl. Total   Excl. Total      Name
		CPU           CPU
		 sec.      %   delta       %
		2.000 100.00  +0.163  100.00   <Total>
		1.000  50.00  +0.250*  57.79   parse
		0.900  45.00  +0.010   42.07   solve

		* after a number: the difference exceeds sampling error and noise

		Functions sorted by metric: Exclusive Total CPU Time, ratio

		a.er   b.er
		Excl.  Excl.      Name
		Total  Total
		CPU    CPU
		 sec.    ratio
		2.000  x 1.081    <Total>
		0.         new    fresh
		0.         new    start
		1.000  x 1.250*   parse
		0.900  x 1.011    solve
		0.100  x 0.   *   legacy
		0.           -    main

		* after a number: the difference exceeds sampling error and noise

		Functions sorted by metric: Exclusive Total CPU Time

		Excl.   Name
		Total
		CPU
		 sec.
		4.163   <Total>
	END
}

@test "a column without marks is as wide as the baseline's" {
	pair
	run -0 mx display -compare on -metrics e.%totalcpu -limit 1 -functions a.er a.er
	equal "${lines[-1]}" '2.000 100.00  2.000 100.00   <Total>'
}

@test "programs get each side, the difference, the ratio and the mark in every mode" {
	pair
	for mode in on delta ratio; do
		yields '.sides, (.rows[] | select(.name == "parse" or .name == "fresh"))' \
			-compare $mode -metrics e.totalcpu -functions a.er b.er <<-'END'
			["a.er","b.er"]
			{"name":"parse","e.totalcpu.1":1,"e.totalcpu.2":1.25,"e.totalcpu.2.delta":0.25,"e.totalcpu.2.ratio":1.25,"e.totalcpu.2.significant":true}
			{"name":"fresh","e.totalcpu.1":0,"e.totalcpu.2":0.002,"e.totalcpu.2.delta":0.002,"e.totalcpu.2.ratio":null,"e.totalcpu.2.significant":false}
		END
	done
	shows -printmode csv -compare delta -metrics e%totalcpu -sort -delta -limit 2 -functions a.er b.er <<-'END'
		e.totalcpu.1,e.totalcpu.1%,e.totalcpu.2,e.totalcpu.2%,e.totalcpu.2.delta,e.totalcpu.2.ratio,e.totalcpu.2.significant,name
		2,100.00,2.163,100.00,0.163,1.0815,0,<Total>
		0.1,5.00,0,0.00,-0.1,0,1,legacy
	END
}

@test "sort takes a side, a difference or a ratio" {
	pair
	sorted() { rows -compare on -limit 4 -sort "$1" -functions a.er b.er; }
	equal "$(sorted e.totalcpu)" '<Total>|parse|solve|legacy'
	equal "$(sorted e.totalcpu.2)" '<Total>|parse|solve|fresh'
	equal "$(sorted DELTA)" '<Total>|parse|solve|fresh'
	equal "$(sorted -delta)" '<Total>|legacy|main|start'
	equal "$(sorted ratio)" '<Total>|fresh|start|parse'
	equal "$(sorted i.totalcpu.2.delta)" '<Total>|parse|main|start'
	refuses 'there is no side 3' -sort e.totalcpu.3 a.er b.er
	refuses 'the same on every side' -sort name.delta a.er b.er
}

@test "the call tree and the callers line up" {
	pair
	yields '.rows[] | [.depth, .name, .["a.totalcpu.2.delta"]]' -compare on -sort delta -calltree a.er b.er <<-'END'
		[0,"<Total>",0.163]
		[1,"main",0.152]
		[2,"parse",0.25]
		[2,"fresh",0.002]
		[2,"legacy",-0.1]
		[1,"start",0.011]
		[2,"solve",0.01]
	END
	yields '.rows[] | select(.function == "parse") | [.role, .name, .["a.totalcpu.1"], .["a.totalcpu.2.significant"]]' \
		-compare on -gprof a.er b.er <<-'END'
		["caller","main",1,true]
		["self","parse",1,true]
	END
}

@test "objects, threads and processes line up by name" {
	pair
	local values='[.rows[1:][] | [.["e.totalcpu.1"], .["e.totalcpu.2"]]]'
	yields "$values" -compare on -objects -threads -processes a.er b.er <<-'END'
		[[1.1,1.253],[0.9,0.91]]
		[[1.1,1.252],[0.9,0.91],[0,0.001]]
		[[2,2.163]]
	END
	yields "$SIDES" -compare on -combine modules both '/^(app|libm)/' -objects a.er b.er <<-'END'
		["<Total>",2,2.163]
		["both",2,2.163]
	END
	yields '.rows[0] | [.["e.totalcpu.1"], .["e.totalcpu.2"]]' -compare on -foreach thread functions a.er b.er <<-'END'
		[1.1,1.252]
		[0.9,0.91]
		[0,0.001]
	END
}

@test "namesakes in two libraries stay apart, and a function that moved is followed" {
	printf '%s\n' 'process 1 app' 'thread 1 0 app' 'sample 1 1 0 liba.so@init' \
		'sample 2 2 0 libb.so@init' 'sample 3 4 0 liba.so@moved' 'end 9' | synthesize a.er
	printf '%s\n' 'process 1 app' 'thread 1 0 app' 'sample 1 8 0 libc.so@moved' \
		'sample 2 16 0 libb.so.2@init' 'sample 3 32 0 liba.so.2@init' 'end 9' | synthesize b.er
	yields "$SIDES" -compare on -name long:soname -functions a.er b.er <<-'END'
		["<Total>",0.007,0.056]
		["init [liba.so.2]",0.001,0.032]
		["init [libb.so.2]",0.002,0.016]
		["moved [libc.so]",0.004,0.008]
	END
}

@test "each argument is a side, and a group is one" {
	pair
	printf '%s\n' '#analyzer experiment group' a.er b.er >both.erg
	yields '.sides, (.rows[0] | [.["e.totalcpu.2.delta"], .["e.totalcpu.3.delta"]])' \
		-compare on -functions a.er b.er both.erg 2>warnings <<-'END'
		["a.er","b.er","both.erg"]
		[0.163,2.163]
	END
	contains "$(<warnings)" 'and both.erg of 2'
	equal "$(total a.er -compare delta)" 2
	# shellcheck disable=SC2046 # a word for each
	refuses 'at most 16' -compare on -functions $(printf 'a.er %.0s' {1..17})
}

@test "reports without columns for sides show one after the other" {
	pair
	yields '[.slice, .rows[0]["e.totalcpu"]]' \
		-compare delta -experiment_ids a.er b.er <<-'END'
		["a.er",2]
		["b.er",2.163]
	END
	for side in a b; do
		printf '%s\n' 'process 1 java' 'compile 1 3 5 10 A.hot' 'thread 1 0 main' \
			'raw events gc_pause 5000000 1000000 Young' 'sample 1 1 0 libjvm.so@JavaMain interpreted@A.hot' \
			"sample 20 $((0x$side)) 0 code1@A.hot" 'end 50' | synthesize "j$side.er"
	done
	for report in warmup compilations gcevents phases 'tiers A.hot'; do
		# shellcheck disable=SC2086 # the report's argument
		diff <(mx display -printmode json -compare on -$report ja.er jb.er | jq -c '[.slice, (.rows[] | del(.expid))]') \
			<(for side in ja.er jb.er; do
				mx display -printmode json -$report $side | jq -c --arg side $side '[$side, (.rows[] | del(.expid))]'
			done)
	done
}

@test "baseline compares two selections, and what it leaves alone holds for both" {
	pair
	yields ".sides, ($SIDES)" -baseline 'time_select 0-50ms' -time_select 1s- -thread_select 1 \
		-limit 3 -functions a.er <<-'END'
		["0-50ms","1s-"]
		["<Total>",0.05,0.1]
		["legacy",0,0.1]
		["parse",0.05,0]
	END
	yields "$SIDES" -thread_select 2 -baseline 'thread_select all' -limit 1 -functions a.er <<<'["<Total>",2,0.9]'
	yields "$SIDES" -baseline 'time_select 0-10ms' -limit 1 -foreach second functions a.er <<-'END'
		["<Total>",0.02,1.9]
		["<Total>",0.02,0.1]
	END
	equal "$(total a.er -baseline 'time_select 0-1s' -baseline off)" 2
	equal "$(total a.er -baseline 'time_select 0-1s' -compare off)" 2
}

@test "a bad baseline is an error, and so are bad modes" {
	pair
	refuses "expected 'off' or a selection" -baseline functions -functions a.er
	refuses 'NOSUCH' -baseline 'filters NOSUCH > 1' -functions a.er
	refuses 'not one of: off, on, delta, ratio' -compare sideways a.er
	refuses 'expected a percentage' -noise 5 a.er
}

# run_with NAME WEIGHT COUNT:FRAME...: that many samples of that weight in each.
run_with() {
	local part
	{
		printf '%s\n' 'process 1 app' 'thread 1 0 app'
		for part in "${@:3}"; do
			seq -f "sample %.0f $2 0 ${part#*:}" "${part%:*}"
		done
		echo 'end 9000'
	} | synthesize "$1"
}

@test "a mark depends on the number of samples and not on their weight" {
	run_with a.er 1 1000:f 1000:g
	run_with b.er 1 1200:f 1000:g
	run_with c.er 10 100:f 100:g
	run_with d.er 10 120:f 100:g
	equal "$(marked a.er b.er)" f
	equal "$(marked b.er a.er)" f
	equal "$(marked c.er d.er)" ''
	equal "$(marked c.er b.er)" ''
}

@test "neither a slower machine nor time that no sample saw is marked" {
	run_with a.er 1 4000:f 4000:g
	run_with slow.er 1 4320:f 4320:g
	run_with blind.er 1 2000:f 2000:g 4000:unsampled
	equal "$(marked a.er slow.er)" ''
	equal "$(marked -noise 0 a.er slow.er)" '<Total>|f|g'
	equal "$(marked a.er blind.er)" ''
}

@test "a filtered total has sampling error, and a measured one has none" {
	run_with a.er 1 40:f 4000:g
	run_with b.er 1 52:f 4000:g
	run_with c.er 1 40:f
	run_with d.er 1 52:f
	equal "$(marked -stack_select '^f$' a.er b.er)" ''
	equal "$(marked c.er d.er)" '<Total>|f'
}
