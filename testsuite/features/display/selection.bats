# shellcheck disable=SC2154 # bats's run sets stderr
load ../../helpers
load common

@test "tokens and operators select exactly their samples, and their negation the rest" {
	small_experiment
	while read -r milliseconds filter; do
		selects "$milliseconds" -filters "$filter"
		selects $((127 - milliseconds)) -filters "!($filter)"
	done <<-'END'
		127 True
		88 TSTAMP >= 2000000000 && TSTAMP < 3000000000
		20 tstamp >= 1.5s and TSTAMP < 2500ms
		38 Seconds % 2 == 1
		20 Samples == 2
		79 THRID IN (1,2)
		48 LWPID == 3 || False
		48 TID == 102
		64 PID == 200
		32 CPUID < 0
		72 (THRID == 1 ? Seconds : CPUID + 1) == 2
		6 (THRID, Seconds) ORDERED IN (7, 1, 1, 9)
		1 (CPUID, Seconds) IN (0, 5)
		19 (CPUID, Seconds) SOME IN (0, 5)
		112 THRID IN TNAME("worker-.")
		79 THRID IN (TNAME("main"), TNAME(".*1"))
		112 JTHREAD IN JGROUP("pool")
		71 LEAF IN FNAME("spin")
		56 LEAF != FNAME('spin')
		15 FNAME("outer|inner") SOME IN USTACK
		2 FNAME("outer|inner") IN STACK
		2 (FNAME("outer"), FNAME("inner")) IN STACK
		73 STACK IN FNAME("main|outer|spin")
		64 (FNAME("main"), FNAME("spin")) ORDERED IN USTACK
		5 (FNAME("main"), FNAME(".*er"), FNAME("spin")) ORDERED IN USTACK
		0 (FNAME("outer"), FNAME("main")) ORDERED IN USTACK
		4 FNAME("inner") SOME IN STACK && CPUID == 1
		76 CPUID != 0 && 1 / CPUID == 1
	END
}

@test "precedence and arithmetic are C's" {
	small_experiment
	for filter in '1+2*3 == 7' '7-2-1 == 4' '-7/2 == -3 && -7%2 == -1' '1<<2+1 == 8' '1 | 0 & 0' \
		'(1^3&2) == 3' '1 < 2 == 1' '1 || 0 && 0' '!0+1 == 2' '~0 == -1' '(1 ? 2 : 0 ? 3 : 4) == 2' \
		'1+1 IN (2,3) && 0x10 == 16.0' '1min == 60s' '9223372036854775807 >> 62 == 1'; do
		selects 127 -filters "$filter"
	done
}

@test "selections combine, and each replaces only its own" {
	small_experiment
	selects 20 -time_select 1.5s-2500ms
	selects 120 -time_select 2-
	selects 3 -time_select -1.5s
	selects 63 -thread_select 1,3-4
	selects 112 -thread_select /work/
	selects 64 -lwp_select 2
	selects 76 -cpu_select 1
	selects 124 -sample_select 2-3
	selects 15 -stack_select 'er$'
	selects 12 -cpu_select 1 -thread_select 1
	selects 64 -cpu_select 1 -thread_select 1 -thread_select /-1/
	selects 8 -filters 'CPUID == 0' -time_select 2s- -thread_select 1 -filters True
	selects 76 -time_select 2s- -cpu_select 1 -time_select all
}

@test "samples far out of order are found by time" {
	{
		printf 'process 1 app\nthread 1 0 main\n'
		seq -f 'sample %g 1 0 main' 600 -1 1
		echo end 601
	} | synthesize a.er
	selects 100 -time_select 200ms-300ms
}

@test "a name that matches nothing draws a warning" {
	small_experiment
	run -0 --separate-stderr selects 0 -filters 'FNAME("spi") IN STACK || THRID IN TNAME("work")'
	contains "$stderr" "'spi' matches no sampled function"
	contains "$stderr" "'work' matches no thread"
}

@test "a bad filter says why, and no report follows" {
	small_experiment
	while IFS='~' read -r filter message; do
		refuses "$message" -filters "$filter" -functions a.er
	done <<-'END'
		~unexpected end of filter
		THRID == 1 2~unexpected number
		THREAD == 1~unknown token 'THREAD'
		THRID = 1~write ==
		THRID == 1 $~no meaning
		FNAME("a) IN STACK~quote is not closed
		FNAME("a)(b") IN STACK~regular expression
		FNAME("spin")~not a number
		FNAME IN STACK~not a number
		THRID("a")~takes no argument
		LEAF IN TNAME("main")~expected THRID
		THRID IN FNAME("main")~expected LEAF
		(FNAME("a"), 1) IN STACK~another FNAME
		STACK ORDERED IN FNAME("a")~before ORDERED IN
		(1, 2) + 1~list belongs beside IN
		Seconds >= 2s~not a time
		TSTAMP > 1.5~whole number
		TSTAMP > 9223372036854775808~below 2^63
		TSTAMP / 0~division by zero
		1 / CPUID~division by zero at column 3
		9223372036854775807 + 1~64 bits
		TSTAMP * TSTAMP * TSTAMP~64 bits
		(-9223372036854775807 - 1) / -1~64 bits
		1 << 64~shift
	END
}

@test "filters past the limits are refused" {
	small_experiment
	selects 127 -filters "$(printf '(%.0s' {1..1000})1$(printf ')%.0s' {1..1000})"
	refuses 'nest more than 1000' -filters "$(printf '(%.0s' {1..1001})" a.er
	refuses 'nest more than 1000' -filters "$(printf '!%.0s' {1..20000})1" a.er
	refuses 'nest more than 1000' -filters "$(printf '1+%.0s' {1..1001})1" a.er
	refuses 'at most 65536 bytes' -filters "$(printf '%70000s' 1)" a.er
	refuses 'at most 256 regular' -filters "($(printf 'FNAME("a"),%.0s' {1..300})" a.er
	synthesize b.er <<<$'process 1 a\nthread 1 0 a\nsample 1 1 0 '"$(printf 'a%.0s' {1..60})_"$'\nend 1'
	refuses 'too many steps' -filters 'LEAF IN FNAME("(a|aa)+")' -functions b.er
}

@test "bad lists and times are refused" {
	small_experiment
	refuses 'no thread 5; they are numbered 1 to 4' -thread_select 1,5 a.er
	refuses 'no thread 0' -thread_select 0 a.er
	refuses 'no experiment 2' -thread_select 2:1 a.er
	refuses 'ends before it starts' -cpu_select 1-0 a.er
	refuses 'expected a list' -sample_select 1, a.er
	refuses 'expected a comma' -lwp_select '1 2' a.er
	refuses 'closing /' -thread_select /main a.er
	refuses 'regular expression' -stack_select '(' a.er
	refuses 'expected times' -time_select 2s a.er
	refuses 'expected times' -time_select 1,5s-2s a.er
	refuses 'end after it starts' -time_select 2s-1s a.er
}

@test "foreach divides the selection and leaves it as it was" {
	small_experiment
	shows -printmode csv -metrics e.totalcpu -limit 1 -foreach second functions \
		-time_select 1.2s- -foreach 1500ms functions -foreach process 'foreach thread functions' \
		-functions a.er <<'END'
slice,e.totalcpu,name
0s-1s,0.001,<Total>
1s-2s,0.006,<Total>
2s-3s,0.088,<Total>
3s-4s,0.032,<Total>
slice,e.totalcpu,name
0s-1.5s,0,<Total>
1.5s-3s,0.092,<Total>
3s-4.5s,0.032,<Total>
slice,e.totalcpu,name
"app, Process 1, PID 100 / Process 1, Thread 1 (main)",0.012,<Total>
"app, Process 1, PID 100 / Process 1, Thread 3 (worker-2)",0.048,<Total>
"child, Process 2, PID 200 / Process 2, Thread 2 (worker-1)",0.064,<Total>
e.totalcpu,name
0.124,<Total>
END
	equal "$(mx display -foreach 2s threads -printmode json a.er | jq -r .slice | xargs)" '0s-2s 2s-4s'
	equal "$(mx display -foreach 2s threads a.er | grep ==== | xargs)" '==== 0s-2s ==== 2s-4s'
	shows -time_select 3s- -foreach second 'export folded -' a.er <<<'3s-4s;<Unsampled> 32000'
	refuses 'more than 1000000 slices' -foreach 1ns functions a.er
	refuses 'expected second' -foreach 0s functions a.er
	refuses 'repeats a report' -foreach second 'limit 1' a.er
	refuses 'would replace the file' -foreach second 'export folded out' a.er
}

@test "a selection that leaves nothing draws one warning" {
	small_experiment
	run -0 --separate-stderr mx display -time_select 9s- -functions -threads a.er
	equal "$stderr" "mx display: warning: the selected time starts at 9.000 s, after the recording's end at 3.200 s"
	run -0 --separate-stderr mx display -time_select 0-1s -thread_select 2 -functions -threads a.er
	equal "$stderr" 'mx display: warning: the selection leaves no samples'
	run -0 --separate-stderr mx display -time_select 0-1s -thread_select 2 -time_select all \
		-foreach 100ms functions a.er
	equal "$stderr" ''
}
