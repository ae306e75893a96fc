load ../../helpers
load common

# single NAME MILLISECONDS: an experiment with one sample.
single() {
	printf '%s\n' 'process 1 app' 'thread 1 0 main' "sample 1 $2 0 main" 'end 2' | synthesize "$1"
}

# sums MILLISECONDS ARGUMENTS...
sums() {
	equal "$(mx display -printmode json "${@:2}" -functions | jq '.rows[0]["e.totalcpu"] * 1000')" "$1"
}

@test "a group lists experiments and groups, however it is saved" {
	single runs/a.er 1
	single 'runs/b #2.er' 2
	single runs/deep/c.er 4
	single d.er 8
	printf '%s\n' '#analyzer experiment group' c.er "$PWD/d.er" >runs/deep/inner
	printf '\xef\xbb\xbf#Analyzer experiment group\r\n\r\n a.er/\t# first\r\n"b #2.er" # second\r\ndeep/inner' >runs/all.ERG
	sums 15 runs/all.ERG
	sums 16 runs/all.ERG runs/a.er
	equal "$(rows -bottomup runs/deep/inner)" '<Total>|main'
	cd runs/deep
	sums 15 ../all.ERG
}

@test "a member is looked for beside its group, and then in the working directory" {
	single old/a.er 1
	single b.er 2
	printf 'a.er\nb.er\n' >old/all.erg
	sums 3 old/all.erg
	single a.er 4
	sums 3 old/all.erg 2>said
	contains "$(<said)" 'old/all.erg:1: using old/a.er, and not the a.er in the working directory'
}

@test "wrong, empty, circular and endless groups are refused" {
	single a.er 1
	printf 'a.er\n\nnone.er\n' >wrong.erg
	echo wrong.erg >outer.erg
	refuses 'outer.erg:1: wrong.erg:3: ' -functions outer.erg
	echo 'a.er a.er' >two.erg
	refuses 'two.erg:1: ' -functions two.erg
	echo '#analyzer experiment group' >empty.erg
	refuses 'lists no experiment' -functions empty.erg
	echo a.er | iconv -t UTF-16 >wide.erg
	refuses UTF-8 -functions wide.erg
	echo ./back.erg >loop.erg
	echo loop.erg >back.erg
	refuses 'loop.erg contains itself' -functions loop.erg
	echo a.er >17.erg
	for i in {1..16}; do echo "$((i + 1)).erg" >"$i.erg"; done
	sums 1 2.erg
	refuses 'nest more than 16' -functions 1.erg
	{ yes '#' | head -c 2000000 && echo a.er; } >long.erg
	yes long.erg | head -n 9 >repeats.erg
	refuses 'at most 16777216 bytes' -functions repeats.erg
}

@test "experiments are opened, added and dropped, also from none" {
	single a.er 1
	single b.er 2
	single c.er 4
	printf 'b.er\nc.er\n' >g.erg
	sums 2 -open_exp b.er a.er
	sums 7 -add_exp a.er -add_exp g.erg
	sums 1 -drop_exp ./g.erg a.er g.erg
	sums 5 -drop_exp b.er/ a.er g.erg
	sums 6 -drop_exp 1 a.er g.erg
	sums 4 -drop_exp a.er -add_exp c.er a.er
	equal "$(printf 'limit 1\nopen_exp a.er\nfunctions\n' | rows -script -)" '<Total>'
	contains "$(printf 'open_exp c.er\nfunctions\n' | mx display)" '0.004 100.00'
	refuses 'needs an experiment' -drop_exp 1 -functions a.er
	refuses "did you mean 'g.erg'?" -drop_exp g.erx a.er g.erg
	refuses 'as experiments 1 and 2' -drop_exp b.er b.er g.erg
	echo 'add_exp b.er' >adds
	refuses 'under foreach' -foreach thread 'script adds' a.er
}

@test "settings outlive the experiments" {
	small_experiment
	small_experiment b.er
	set -- -metrics i.totalcpu:size -sort -i.totalcpu -limit 6 -name short:soname -viewmode machine \
		-object_hide libc.so.6 -printmode csv
	mx display "$@" -functions b.er >expected
	shows "$@" -open_exp b.er -functions a.er <expected
	shows "$@" -drop_exp 1 -add_exp b.er -functions a.er <expected
	shows "$@" -open_exp b.er -functions <expected
}

@test "metrics follow their events by name" {
	printf '%s\n' 'event misses Misses count' 'event cycles Cycles count' 'process 1 app' \
		'thread 1 0 main' 'sample 1 7 0 main' 'end 2' >description
	synthesize a.er <description
	sed '1d; s/ 7 / 5 /' description | synthesize b.er
	single c.er 1
	yields '.rows[0]' -metrics e.cycles -open_exp b.er -functions a.er <<<'{"name":"<Total>","e.cycles":5}'
	yields '.rows[0]["e.cycles"]' -add_exp b.er -functions c.er <<<5
	sums 1 -metrics e.cycles -open_exp c.er a.er 2>said
	contains "$(<said)" cycles
}

@test "a selection is applied again unless its numbers have changed meaning" {
	small_experiment
	small_experiment b.er
	small_experiment c.er
	carries() {
		sums "$1" "${@:3}" 2>said
		contains "$(<said)" "$2"
	}
	carries 30 "'thread_select 1' stays" -thread_select 1 -add_exp b.er a.er
	carries 15 "'thread_select 1' stays" -thread_select 1 -drop_exp 1 a.er b.er
	carries 127 "dropped 'thread_select 1'" -thread_select 1 -open_exp b.er a.er
	carries 254 "dropped 'thread_select 2:1'" -thread_select 2:1 -drop_exp 1 a.er b.er c.er
	carries 254 "dropped 'filters expid == 2'" -filters 'expid == 2' -drop_exp 1 a.er b.er c.er
	carries 127 "dropped 'filters THRID IN (1)'" -filters 'THRID IN (1)' -open_exp b.er a.er
	carries 80 stays -filters 'THRID IN TNAME("worker.*")' -time_select -3s -open_exp b.er a.er
	carries 6 stays -stack_select inner -thread_select /main/ -open_exp b.er a.er
	single d.er 1
	carries 1 "dropped 'thread_select 3'" -thread_select 3 -drop_exp a.er a.er d.er
}

@test "a comparison follows the groups that are open, and keeps its baseline" {
	small_experiment
	single b.er 1
	printf 'b.er\nb.er\n' >g.erg
	shows -compare delta -add_exp b.er -functions a.er < <(mx display -compare delta -functions a.er b.er)
	contains "$(mx display -compare on -add_exp g.erg -fsingle main b.er)" 'g.erg'
	set -- -metric_define own 'e.totalcpu / i.totalcpu' -metrics own:e.totalcpu -time_select 1s- \
		-baseline 'time_select all' -baseline 'stack_select spin'
	mx display "$@" -open_exp a.er -functions b.er 2>said | cmp - <(mx display "$@" -functions a.er)
	contains "$(<said)" "'baseline stack_select spin' stays"
}

@test "an experiment that was recorded again is not passed off as the open one" {
	single a.er 1
	single b.er 2
	mkfifo commands
	mx display -printmode json -outfile first -functions -script commands a.er 2>said 3>&- &
	{
		jq '.clocks.realtime_ns = 5' a.er/experiment.json >new.json
		mv new.json a.er/experiment.json
		echo 'add_exp b.er'
	} >commands
	wait $! && fail 'add_exp succeeded'
	contains "$(<said)" 'a.er was recorded again'
}
