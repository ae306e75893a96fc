#!/usr/bin/env bats
# metric_define, dmetrics and assert, on synthetic experiments.
# shellcheck disable=SC2154 # bats's run sets stderr
load ../../helpers
load ../display/common
load pair

counted() {
	synthesize c.er <<-'END'
		process 1 app
		thread 1 0 app
		sample 1 10 0 main
		sample 2 30 0 main f
		sample 3 10 0 main g
		event cache-misses Misses count
		sample 4 600 0 main f
		sample 5 100 0 main
		end 9
	END
}

@test "a defined metric has flavours, sorts, and has no value where it divides by zero" {
	counted
	local define=(-metric_define cost 'totalcpu / 1us / {cache-misses}')
	shows "${define[@]}" -metrics cost -sort -e.cost -functions c.er <<-'END'
		Functions sorted by metric: Exclusive cost

		Excl.    Incl.    Name
		cost     cost
		 71.429  71.429   <Total>
		 50.000  50.000   f
		100.000  71.429   main
		      -       -   g
	END
	yields '.rows[] | [.name, .["e.cost"]]' "${define[@]}" -metrics e.COST -functions c.er <<-'END'
		["<Total>",71.4285714285714]
		["main",100]
		["f",50]
		["g",null]
	END
	shows -printmode csv "${define[@]}" -metrics e.cost -calltree c.er <<-'END'
		a.cost,name,depth
		71.4285714285714,<Total>,0
		71.4285714285714,main,1
		50,f,2
		,g,2
	END
}

@test "formulas have precedence, totals and other formulas" {
	counted
	of_main() {
		metric c.er x main -metric_define own 'e.totalcpu/i.totalcpu' -metric_define twice '2*totalcpu' \
			-metric_define x 1 -metrics x -metric_define x "$1"
	}
	equal "$(of_main '1 + 2 * 3 - 8 / 4 / 2 - -1')" 7
	equal "$(of_main '(1 + .5e1) * own')" 1.2
	equal "$(of_main '100 * e.totalcpu / total(totalcpu)')" 20
	equal "$(of_main 'i.twice - e.twice + x')" 1.08
}

@test "a defined metric is compared, and left out where its flavours don't exist" {
	pair
	local define=(-metric_define part 'e.totalcpu / total(totalcpu)')
	yields '.rows[1] | [.name, .["part.1"], .["part.2.delta"], .["part.2.ratio"]]' \
		"${define[@]}" -metrics part -compare on -sort -delta -functions a.er b.er <<<'["legacy",0.05,-0.05,0]'
	yields '.rows[0] | keys' "${define[@]}" -metrics part:e.totalcpu -calltree a.er <<<'["a.totalcpu","depth","name"]'
}

@test "bad formulas are refused at their fault" {
	counted
	refuses "unknown metric 'totlcpu'; did you mean 'totalcpu'" -metric_define x '2 * e.totlcpu' c.er
	contains "$stderr" $'\n                       ^'
	refuses 'unexpected end of formula' -metric_define x '1 +' c.er
	refuses 'no meaning' -metric_define x '1 ^ 2' c.er
	refuses 'not a number' -metric_define x 1e999 c.er
	refuses 'not closed' -metric_define x '{a' c.er
	refuses 'already has a meaning' -metric_define TotalCPU 1 c.er
	refuses 'a name is a letter' -metric_define a.b 1 c.er
	refuses 'at most 1000 parts' -metric_define x "$(printf '(%.0s' {1..5000})" c.er
	{
		echo 'metric_define x 1'
		printf 'metric_define x x + x\n%.0s' {1..60}
	} >doubling
	refuses 'at most 1000 parts' -script doubling c.er
}

@test "an .mxrc may name metrics that an experiment lacks" {
	counted
	pair
	printf '%s\r\n' "metric_define cost 'totalcpu / {cache-misses}'" 'dmetrics e.cost:i.totalcpu:e.cycles' >.mxrc
	yields '.rows[0] | keys' -functions -metrics size -metrics default -functions c.er <<-'END'
		["e.cost","i.totalcpu","name"]
		["e.cost","i.totalcpu","name"]
	END
	yields '.rows[0] | keys' -functions -open_exp c.er -functions a.er <<-'END'
		["i.totalcpu","name"]
		["e.cost","i.totalcpu","name"]
	END
	refuses "'cost' needs 'cache-misses'" -metrics cost a.er
}

@test "claims that hold pass" {
	pair
	cat >claims <<-'END'
		compare on
		assert parse <= 1250ms
		assert e.totalcpu of main < 1%
		assert "<Total>" > 2s
		assert parse grows <= 25%
		assert legacy grows < -50ms
		assert solve grows < 1% or noise
	END
	shows -script claims a.er b.er <<-'END'
		passed: i.totalcpu of parse in b.er is 1.25s; it must be <= 1.25s
		passed: e.totalcpu of main in b.er is 0%; it must be < 1%
		passed: i.totalcpu of <Total> in b.er is 2.163s; it must be > 2s
		passed: i.totalcpu of parse in b.er grew by 25%, from 1s to 1.25s; it must grow by <= 25%
		passed: i.totalcpu of legacy in b.er grew by -0.1s, from 0.1s to 0s; it must grow by < -0.05s
		passed: i.totalcpu of solve in b.er grew by 1.1111%, from 0.9s to 0.91s; it must grow by < 1% (the difference may be noise)
	END
}

@test "a claim that fails ends the batch with the value and the bound" {
	pair
	fails() {
		run -1 --separate-stderr mx display "${@:2}"
		contains "$stderr" "$1"
	}
	fails 'i.totalcpu of parse is 1s; it must be < 1s' -assert 'parse<1s' -functions a.er
	lacks "$output" Functions
	fails 'main is 55%; it must be < 50%' -assert 'main < 50%' a.er
	fails 'in b.er grew by 25%, from 1s to 1.25s; it must grow by < 10%' \
		-compare on -assert 'parse grows < 10% or noise' a.er b.er
	fails 'may be noise' -compare on -assert 'solve grows < 1%' a.er b.er
	fails 'went from 0 to 0.002s' -compare on -assert 'fresh grows < 10%' a.er b.er
	fails '3 assertions failed' -compare on -assert '/./ grows < 10%' a.er b.er
	fails 'x of main has no value' -metric_define x '1 / e.totalcpu' -assert 'x of main < 1' a.er
	fails 'legacy is 0.1s' -foreach second 'assert legacy < 1ms' a.er
}

@test "programs get the finding, passed or not" {
	pair
	run -1 --separate-stderr mx display -printmode json -compare on -assert 'parse grows < 0.1s' a.er b.er
	equal "$(jq -c '.rows[] | del(.result)' <<<"$output")" \
		'{"name":"parse","metric":"i.totalcpu","side":"b.er","measure":"difference","measured":0.25,"relation":"<","bound":0.1,"value":1.25,"baseline":1,"significant":true,"passed":false}'
}

@test "names with signs in them, and recursion, are judged as they are shown" {
	printf '%s\n' 'process 1 app' 'thread 1 0 app' "sample 1 5 0 'operator<'*3" \
		"sample 2 5 0 'cost of v<int>'" 'end 9' | synthesize c.er
	mx display -assert 'operator< <= 5ms' -assert '"cost of v<int>" >= 50%' c.er
}

@test "what can't be judged is an error and never a pass" {
	pair
	refuses "did you mean 'parse'" -assert 'prase < 1s' a.er
	refuses 'no selected function matches' -assert '/prase/ < 1s' a.er
	refuses 'growth needs a baseline' -assert 'parse grows < 10%' a.er b.er
	refuses "write 'grows'" -compare on -assert 'parse < +10%' a.er b.er
	refuses 'expected a time or a percentage' -assert 'parse < 10' a.er
	refuses 'expected a bound' -assert 'parse < nan' a.er
	refuses 'expected a claim' -assert 'parse' a.er
	refuses "unknown metric 'cpu'" -assert 'cpu of parse < 1s' a.er
	refuses 'expected one metric' -assert 'size of parse < 1' a.er
	refuses "'or noise' goes with" -assert 'parse < 1s or noise' a.er
	refuses 'no samples are selected' -time_select 1.2s- -assert 'parse < 1s' a.er
}
