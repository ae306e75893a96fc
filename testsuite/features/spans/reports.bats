#!/usr/bin/env bats
# The reports on spans and on several runs, exactly, on synthetic experiments.
# shellcheck disable=SC2154 # bats's run sets stderr
load ../../helpers
load ../display/common

# Weights are powers of two, so a total tells which samples it counts.
server() {
	synthesize a.er <<-'END'
		event waitsleep 'Sleep Time' ns
		event totalcpu
		process 100 server
		thread 100 0 main
		span query 110 130
		span request 100 200
		span request 300 310
		span 'a > b' 400 1500
		sample 50 1 0 main idle
		sample 120 2 0 main handle query
		sample 150 4 0 main handle
		sample 305 8 0 main handle
		sample 160 16 -1 unsampled
		sample 900 32 -1 unsampled
		event waitsleep
		sample 170 70 -1 main handle nap
		sample 250 90 -1 main idle
		event totalcpu
		thread 101 0 worker
		span request 140 160
		span job 0 50 task
		sample 120 64 1 start idle
		sample 150 128 1 start handle
		end 2000
	END
}

@test "spans have their percentiles, and the CPU time of their own threads" {
	server
	yields '.rows[] | [.name, .count, .p50, .p99, .max, .total, .cpu]' -spans a.er <<-'END'
		["a > b",1,1.1,1.1,1.1,1.1,0.032]
		["request",3,0.02,0.1,0.1,0.13,0.142]
		["job",1,0.05,0.05,0.05,0.05,null]
		["query",1,0.02,0.02,0.02,0.02,0.002]
	END
	contains "$(mx display -spans a.er)" 'also had 0.016 s of <Kernel> and <Unsampled> time'
	yields '[.rows[] | .name, .count]' -thread_select 1 -time_select 105ms-350ms -spans a.er \
		<<<'["query",1,"request",1]'
}

@test "percentiles are by rank" {
	for at in $(seq 0 999); do
		echo "span s ${at}000 $((at * 1000 + (at * 7 % 1000) + 1))"
	done | cat <(echo $'process 1 app\nthread 1 0 main') - <(echo end 1000000) | synthesize a.er
	yields '.rows[] | [.count, .p50, .p99, .max]' -spans a.er <<<'[1000,0.5,0.99,1]'
}

@test "span_select takes what each thread did in its own spans, waits included" {
	server
	selects 142 -span_select request
	selects 6 -span_select 'request > 50ms'
	selects 6 -span_select '"request">20 MS'
	selects 8 -span_select 'request < 20ms'
	selects 32 -span_select 'a > b'
	selects 32 -span_select 'a > b > 1s'
	selects 255 -span_select request -span_select all
	equal "$(metric a.er i.waitsleep '<Total>' -metrics i.waitsleep -span_select 'request > 50ms')" 0.07
	yields '[.rows[].name]' -span_select 'request > 50ms' -spans a.er <<<'["request","query"]'
	contains "$(mx display -span_select request -functions a.er 2>&1)" 'leaves out 0.016 s'
	refuses 'no span has that name' -span_select 'reqest > 1s' -functions a.er
	refuses 'expected a duration' -span_select 'request > slow' -functions a.er
	refuses 'of tasks or virtual threads' -span_select job -functions a.er
	small_experiment b.er
	refuses 'there are no spans' -spans b.er
}

@test "spans that cross on one thread are taken for those of tasks" {
	synthesize a.er <<-'END'
		process 1 app
		thread 1 0 main
		span s 0 100
		span s 50 150
		sample 70 1 0 main
		end 200
	END
	yields '.rows[] | [.count, .cpu]' -spans a.er <<<'[2,null]'
}

# paced NAME COUNT:MILLISECONDS...: spans end to end, whose durations vary by a few percent.
paced() {
	awk 'BEGIN {
		print "process 1 app\nthread 1 0 main\nsample 1 1 0 main"
		for (i = 1; i < ARGC; i++)
			for (n = split(ARGV[i], part, ":") * 0; n < part[1]; n++) {
				print "span step", time + 0, time + part[2] * (0.97 + ++all * 7 % 10 / 150)
				time += part[2] * 1.04
			}
		print "end", time
	}' "${@:2}" | synthesize "$1"
}

# judges CLASS STEADY [ARGUMENT]...: the steady state is within 0.03 s of that, or null.
judges() {
	yields ".verdict[] | .class, (.steady == $2 or ((.steady // -1) - ($2 // -2) | fabs) < 0.03)" "${@:3}" -warmup a.er \
		<<<"\"$1\""$'\ntrue' || fail "$(mx display "${@:3}" -warmup a.er)"
}

@test "with spans the verdict is where their speed settles, whatever pauses or the end do" {
	paced a.er 5:50 25:10 100:5 500:2 1:150 500:2 1:90 900:2 10:6
	judges warmup 1.04
	judges warmup 1.04 -time_select -4s
	selects 1 -time_select -steady
	run -0 mx display -assert '<Steady> < 1.1s' a.er
	yields '.verdict[] | .span, (.span_time * 1000 | round)' -warmup a.er <<<$'"step"\n2'
}

@test "spans can be flat, slow down, or never settle" {
	paced a.er 1000:2
	judges flat 0
	rm -r a.er && paced a.er 10:20 1000:1 250:8
	judges slowdown 1.248
	yields '.verdict[] | [.earlier, .lost] | map(. * 10 | floor)' -warmup a.er <<<'[2,12]'
	rm -r a.er && paced a.er 10:40 12:32 15:26 20:20 25:16 30:13 40:10 50:8 60:6.5 80:5
	judges unsteady null
	rm -r a.er && paced a.er 80:5 60:6.5 50:8 40:10 30:13 25:16 20:20 15:26 12:32 10:40
	judges slowdown null
	run -1 mx display -assert '<Steady> < 9s' a.er
	rm -r a.er && paced a.er 2:900 10:100
	judges warmup 1.872
	rm -r a.er && paced a.er 9:100
	refuses 'too few spans' -warmup a.er
}

@test "the fast plateau ends at the first step of a slowdown" {
	paced a.er 1000:2 10:50 20:100
	yields '.verdict[] | [.earlier, .lost, .steady] | map(. * 10 | floor)' -warmup a.er <<<'[0,20,26]'
}

@test "a small change of speed is within the machine's noise" {
	paced a.er 500:2.2 1000:2
	judges warmup 1.144
	judges flat 0 -noise 20%
}

# group NAME COUNT...: a run for each count of slow spans.
group() {
	local count
	for count in "${@:2}"; do
		paced "$1-$count.er" "$count:100" "$FAST"
		echo "$1-$count.er"
	done >"$1.erg"
}

@test "runs of one command have a median and a range, and two groups of them are compared" {
	FAST=1000:4 group old 8 5 9 6 7
	FAST=1000:2 group new 1 2 3 4 0
	yields '.runs[] | [.name, .runs, .class, .expid, (.earliest, .steady, .latest, 10 * .span_time | . * 100 | round)]' \
		-warmup old.erg <<<'["old.erg",5,"warmup",5,52,73,94,4]'
	run -0 mx display -compare on -warmup old.erg new.erg
	contains "$output" 'The 5 runs of new.erg disagree: 1 flat, 4 warmup'
	contains "$output" '-50%, p = 0.012'
	yields '[.runs[].steady_p | values * 1000 | round]' -warmup old.erg new.erg <<<'[12]'
	cp old.erg same.erg
	contains "$(mx display -warmup old.erg same.erg)" 'no clear difference'
	head -n 2 new.erg >few.erg
	contains "$(mx display -warmup old.erg few.erg)" 'too few runs to tell'
}

@test "the verdict goes by the more frequent of nested spans, or by the selected ones" {
	for at in $(seq 0 10 190); do
		echo "span inner $at $((at + 4))"$'\n'"span inner $((at + 5)) $((at + 9))"$'\n'"span outer $at $((at + 9))"
	done | cat <(echo $'process 1 app\nthread 1 0 main\nsample 1 1 0 main') - <(echo end 200) | synthesize a.er
	yields '.verdict[].span' -warmup a.er <<<'"inner"'
	yields '.verdict[].span' -span_select outer -warmup a.er <<<'"outer"'
}
