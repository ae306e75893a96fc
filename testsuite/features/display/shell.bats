# shellcheck disable=SC2154 # bats's run sets stderr
load ../../helpers
load common

@test "scripts mean the same however they are saved" {
	small_experiment
	mx display -filters 'CPUID == 1 && LEAF IN FNAME("spin")' -limit 2 -functions a.er >expected
	printf '%s\n' 'filters CPUID == 1 && LEAF IN FNAME("spin")' 'limit 2' functions >clean
	printf '\xef\xbb\xbf# note \\\r\n\r\n\tFILTERS\tcpuid == 1 && \\ \r\n leaf in fname("spin") # why\r\nLim "2"\r\nFunc' >'not clean'
	shows -script clean a.er <expected
	shows text --script 'not clean' a.er/ <expected
	mx display a.er <'not clean' | cmp - expected
}

@test "a comment swallows no command, and no part of one" {
	small_experiment
	cat >steps <<-'END'
		limit 1 # as in C:\
		filters CPUID == 1 \ # why
		# && False \
		&& TSTAMP < 2s
	END
	selects 4 -script steps
}

@test "a failed command shows file, line and column, and ends the batch" {
	small_experiment
	printf '%s\n' 'limit 1' '' $'filters\tTNAME("ж") == THRID && FOO' functions >inner
	printf '%s\n' 'script inner' functions >outer
	refuses '' -script outer -functions a.er
	diff - <(echo "$stderr") <<'END'
mx display: inner:3: unknown token 'FOO'; 'describe' lists them
  filters TNAME("ж") == THRID && FOO
                                 ^
END
	refuses $'foreach second fsingle none\n                          ^' -foreach second 'fsingle none' a.er
}

@test "mistakes on the command line are found before anything runs" {
	small_experiment
	refuses "unknown command 'nothing'" -functions -nothing a.er
	refuses 'could mean threads, thread_list, thread_select' -thread a.er
	refuses 'usage: limit N' a.er -limit
	refuses 'whole number' -limit many a.er
	refuses 'not one of: user, expert, machine' -viewmode deep a.er
	refuses 'not one of: text, csv, json' -functions -printmode xml a.er
	refuses 'needs an experiment' -functions
	refuses 'name an experiment' </dev/null
}

@test "unreadable and endless scripts are refused" {
	small_experiment
	echo 'script loop' >loop
	echo functions | iconv -t UTF-16 >wide
	head -c 2000000 /dev/zero | tr '\0' x >long
	refuses 'nest more than 32' -script loop a.er
	refuses 'UTF-8' -script wide a.er
	refuses 'longer than' -script long a.er
	refuses 'cannot read none' -script none a.er
	refuses 'cannot read a.er' -script a.er a.er
}

@test "help and version need no experiment, and quit stops" {
	contains "$(mx display --help)" 'callers-callees, gprof'
	equal "$(rows -help time_s)" time_select
	refuses "'time' could mean timeline, time_select" -help time
	equal "$(mx display -version)" "$(mx --version)"
	small_experiment
	shows -quit -functions a.er </dev/null
	shows -exit -functions a.er </dev/null
}

@test "the manual has every token" {
	for name in $(rows -describe | tr '|' ' '); do
		grep -q "\`${name}[\`(]" "$TOP/docs/reference/filters.md" || fail "$name is not in the manual"
	done
}

@test ".mxrc files hold settings only, and the nearer one wins" {
	mkdir here
	printf 'limit 1\nsort name\n' >.mxrc
	cd here
	small_experiment
	echo 'limit 3' >.mxrc
	equal "$(rows -functions a.er)" '<Total>|<Unsampled>|fault'
	for line in 'outfile made' 'export folded made' 'script other' 'filters False'; do
		echo "$line" >.mxrc
		refuses '.mxrc:1: ' -functions a.er
	done
	[[ ! -e made ]]
}

@test "an .mxrc takes every kind of setting, also for what an experiment lacks" {
	small_experiment
	cat >.mxrc <<-'END'
		addpath sources
		pathmap /old /new
		sthresh 50
		dthresh 50
		noise 5%
		only_my_code off
		object_hide libc.so.6, libother.so
		combine threads pool /worker/
		indxobj_define half TSTAMP / 2s
		metric_define own e.totalcpu / i.totalcpu
		metric_define rate e.cycles / e.totalcpu
		dmetrics e.cycles:i.totalcpu:own
	END
	for start in a.er '-open_exp a.er' '-open_exp a.er a.er'; do
		# shellcheck disable=SC2086
		run -0 --separate-stderr mx display -printmode json $start -functions -threads -indxobj half
		equal "$stderr" ''
		equal "$(jq -c '.rows[0] | keys_unsorted' <<<"${lines[0]}")" '["name","i.totalcpu","own"]'
		contains "${lines[0]}" '<libc.so.6>'
		contains "${lines[1]}" pool
		equal "$(jq -c '[.rows[1:][].value]' <<<"${lines[2]}")" '[1,0]'
	done
}

@test "reports go to files" {
	small_experiment
	echo old | tee first >second
	shows -limit 1 -printmode json -outfile first -functions -appendfile second -functions \
		-export folded 'third file' -outfile - -version a.er < <(mx display -printmode json -version)
	equal "$(jq -r .report first)" functions
	equal "$(<second)" $'old\n'"$(<first)"
	contains "$(<'third file')" 'start;memcpy;fault 16000'
}

@test "output that can't be written is a failure, and a closed pipe is quiet" {
	small_experiment
	refuses 'No space left' -outfile /dev/full -functions a.er
	refuses 'No space left' -export folded /dev/full a.er
	refuses 'cannot write none/out' -outfile none/out -functions a.er
	run -1 sh -c 'mx display -functions a.er >/dev/full'
	run -0 sh -c 'env --default-signal=PIPE mx display -foreach 1ms calltree a.er | head -n 1'
	equal "$output" '==== 0s-0.001s'
}

@test "a locale with decimal commas changes nothing" {
	small_experiment
	printf 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n' >source
	localedef -c -i source ./comma 2>/dev/null || true
	[[ $(LOCPATH=$PWD LC_ALL='' LC_NUMERIC=comma /usr/bin/printf %.1f 1) == 1,0 ]] || skip 'no localedef'
	set -- -time_select 1.5s- -functions -printmode csv -seconds a.er
	LOCPATH=$PWD LC_ALL='' LC_NUMERIC=comma mx display "$@" | cmp - <(mx display "$@")
}

@test "hostile names stay text in every output" {
	synthesize a.er <<-'END'
		process 1 app
		thread 1 0 'a)\n\033[2J'
		sample 1 4 0 '=SUM("x",1);<script>' 'имя\n\033[31m\377'
		raw log note 1 1 0 '\033]0;title\007'
		end 3
	END
	{
		mx display -functions -threads -ctree -gprof -header a.er
		mx display -printmode csv -metrics i.totalcpu -functions a.er | tee out.csv
		mx display -printmode ';' -metrics i.totalcpu -limit 2 -functions a.er | tee separated
		mx display -printmode json -functions -threads -header a.er | tee out.json
		mx display -export folded - a.er | tee out.folded
		mx display -fsingle $'\e[2J' a.er || true
	} >all 2>&1
	equal "$(LC_ALL=C grep -c $'[\a\e\377]' all)" 0
	contains "$(<all)" 'Thread 1 (a)\x0a\x1b[2J)'
	diff - out.csv <<'END'
i.totalcpu,name
0.004,<Total>
0.004,"'=SUM(""x"",1);<script>"
0.004,имя\x0a\x1b[31m\xff
END
	equal "$(tail -n 1 separated)" $'"0.004";"\'=SUM(""x"",1);<script>"'
	equal "$(head -n 1 out.json | jq -r '.rows[1].name')" $'имя\n\e[31m\xef\xbf\xbd'
	equal "$(<out.folded)" '=SUM("x",1)\x3b<script>;имя\x0a\x1b[31m\xff 4000'
	selects 4 -filters 'LEAF IN FNAME("и.я.*")'
}
