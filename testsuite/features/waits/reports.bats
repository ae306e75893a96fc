#!/usr/bin/env bats
# What mx display makes of waits and context switches.
# shellcheck disable=SC2154 # bats's run sets stderr

load ../../helpers
load ../display/common

# main makes a worker and joins it. The worker reads what a feeder writes after a sleep.
relay() {
	cat <<-'END'
		event waitlock 'Lock Wait Time' ns
		event waitio 'I/O Wait Time' ns
		event waitsleep 'Sleep Time' ns
		event waitcpu 'CPU Wait Time' ns
		event waitother 'Other Wait Time' ns
		process 1 app
		thread 1 0 main
		switch 0 running
		switch 100 blocked
		switch 910 running
		exit 1000
		event totalcpu
		sample 50 100 0 main prepare
		sample 950 90 0 main finish
		event waitlock
		label 'the join'
		sample 500 810 -1 main libc.so.6@pthread_join libc.so.6@futex
		label
		thread 2 10 worker
		switch 10 runnable 1
		switch 20 running
		switch 30 blocked
		switch 600 runnable 3
		switch 600 runnable 3
		switch 700 running
		exit 900
		event waitio
		sample 300 570 -1 work load libc.so.6@read
		event waitcpu
		sample 650 110 -1 work load libc.so.6@read
		event totalcpu
		sample 25 10 1 work greet
		sample 800 200 1 work parse
		thread 3 50 feeder
		switch 50 runnable 1
		switch 50 running
		switch 200 runnable
		switch 250 running
		switch 300 blocked
		switch 500 running
		switch 650 blocked
		exit 1000
		sample 150 200 1 feed make
		sample 550 100 1 feed send
		sample 625 50 1 feed tidy
		event waitcpu
		sample 225 50 -1 feed make
		event waitsleep
		sample 400 200 -1 feed libc.so.6@sleep
		sample 825 350 -1 feed libc.so.6@pause
	END
}

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	(relay && echo end 1000) | synthesize a.er
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export HOME=$BATS_TEST_TMPDIR
	ln -s "$BATS_FILE_TMPDIR/a.er" .
}

# says JQ ARGUMENTS...: as `yields`, for texts.
says() {
	sed 's/.*/"&"/' | yields "$@"
}

# cells ARGUMENTS...: the values of a report, a row on each line.
cells() {
	says '.rows[] | map(tostring) | join(" ")' "$@"
}

@test "wait and wall are sums that every report, formula, assertion and export can use" {
	says '.rows[0] | keys_unsorted | join(" ")' -functions a.er <<<'name e.totalcpu i.totalcpu e.wait i.wait'
	cells -metric_define idle 'wait / wall' -metrics i.wait:i.wall:i.idle -filters 'FNAME("load") IN STACK' -limit 1 \
		-functions a.er <<<'<Total> 0.68 0.68 1'
	run -0 mx display -assert 'i.wall of main > 990ms' -assert 'i.wall of main < 1010ms' a.er
	equal "$(folded a.er -sort e.wall -thread_select 1 | sort | xargs)" \
		'main;finish 90000 main;prepare 100000 main;pthread_join;futex 810000'
	equal "$(mx display -sort e.wall -export speedscope - a.er | jq -c '[.profiles[].endValue / 1e6]')" '[1000,890,950]'
	equal "$(mx display -export speedscope - a.er | jq -c '[.profiles[].endValue / 1e6]')" '[190,210,350]'
	equal "$(mx display -sort e.wait -export firefox - a.er | jq -c '[.threads[].samples.weight | add]')" '[810,680,600]'
}

@test "a run without waits is compared by its CPU time, with a warning" {
	small_experiment plain.er
	run -0 --separate-stderr mx display -printmode json -compare on -metrics e.wall -functions plain.er a.er
	equal "$(jq -c '.rows[0] | [.["e.wall.1"], .["e.wall.2"]]' <<<"$output")" '[0.127,2.84]'
	contains "$stderr" 'plain.er was recorded without -w on'
	refuses "use 'mx collect -w on'" -waits plain.er
}

@test "without a clock traced events come first, and a difference in counts is no chance" {
	printf '%s\n' 'process 1 app' 'thread 1 0 main' 'sample 1 5 -1 unsampled' 'event heapalloccnt Allocations count' \
		'sample 1 1000 0 main grow' 'sample 1 500 0 main keep' 'event ioreadcnt Reads count' 'end 2' >description
	synthesize b.er <description
	sed 's/ 1000 / 1200 /' description | synthesize c.er
	cells -limit 2 -functions b.er <<<$'<Total> 1500 0.005 0.005\nmain 1500 0 0'
	says '.rows[] | select(.["i.heapalloccnt.2.significant"]).name' -compare on -functions b.er c.er \
		<<<$'<Total>\nmain\ngrow'
}

@test "labels group and filter samples, and outlast a merge" {
	mx merge -o both.er a.er a.er
	says '.rows[] | "\(.name) \(.["e.wait"])"' -sort e.wait -group label both.er \
		<<<$'<Total> 4.18\n<No-label> 2.56\nthe join 1.62'
	equal "$(metric a.er i.wait '<Total>' -filters 'LABEL IN LNAME(".*join")')" 0.81
	equal "$(metric a.er i.wait '<Total>' -filters 'LABEL != LNAME(".+")')" 1.28
	refuses 'expected LABEL beside LNAME' -filters 'LEAF IN LNAME("x")' -functions a.er
}

@test "a renamed thread is a member of each of its pools" {
	{
		relay
		for i in 4 5; do
			printf '%s\n' "thread $i 60 early" 'event waitlock' 'sample 100 10 -1 work' 'sample 600 10 -1 work' \
				"raw events thread_name 500000000 $i late pool parent 1"
		done
		echo end 1000
	} | synthesize b.er
	says '.rows[] | select(.depth == 1) | "\(.pool) \(.threads)"' -thread_select 4-5 -waits b.er <<<$'early 2\nlate 2'
}

@test "waits names the program's own function, and a pool of idle threads comes last" {
	{
		relay
		for i in {10..29}; do
			printf '%s\n' "thread $i 60 pool-$i" 'event waitlock' "label 'Java park'" \
				'sample 500 900 -1 interpreted@java/util/Pool.take interpreted@java/util/concurrent/locks/Lock.park interpreted@java/util/Helper.block'
		done
		printf '%s\n' 'thread 30 70 unseen' label 'event waitother' 'sample 500 0.1 -1 unsampled'
		echo end 1000
	} | synthesize b.er
	shows -name short -waits b.er <<'END'
Where threads wait, the busiest threads first

Wait    Lock    I/O    Sleep  CPU    Other  % of      Name
        Wait    Wait          Wait   Wait   Their
                                            Time
  sec.    sec.   sec.   sec.   sec.   sec.
20.090  18.810  0.570  0.550  0.160  0.000   96.401   +-<Total>
 0.600   0.     0.     0.550  0.050  0.      63.158     +-feeder
 0.350   0.     0.     0.350  0.     0.      36.842     | +-feed in pause
 0.200   0.     0.     0.200  0.     0.      21.053     | +-feed in sleep
 0.050   0.     0.     0.     0.050  0.       5.263     | +-make
 0.680   0.     0.570  0.     0.110  0.      76.404     +-worker
 0.680   0.     0.570  0.     0.110  0.      76.404     | +-load in read
 0.810   0.810  0.     0.     0.     0.      81.000     +-main
 0.810   0.810  0.     0.     0.     0.      81.000     | +-main in pthread_join [the join]
18.000  18.000  0.     0.     0.     0.     100.000     +-pool-* (20 threads)
18.000  18.000  0.     0.     0.     0.     100.000     | +-java.util.Pool.take in java.util.concurrent.locks.Lock.park [Java park]
 0.000   0.     0.     0.     0.     0.000  100.000     +-unseen
END
	yields '.rows[] | select(.name == "main in pthread_join [the join]") | [.["e.wait.1"], .["e.wait.2"]]' \
		-name short -compare on -waits a.er b.er <<<'[0.81,0.81]'
	contains "$(mx display -summary a.er)" 'For I/O: 0.570 ( 27.27%)'
}

@test "switches are counted, drawn and added up" {
	cells -metrics e.wall -threads a.er <<-'END'
		<Total> 2.84 4 1 null null null null
		Process 1, Thread 1 (main) 1 1 0 1 1 1 1
		Process 1, Thread 3 (feeder) 0.95 2 1 1 1 3 3
		Process 1, Thread 2 (worker) 0.89 1 0 1 1 2 2
	END
	contains "$(LC_ALL=C mx display -timeline 100ms a.er)" ' 1.....r##'
	yields '.rows[] | select(.thrid == 3) | [.running, .runnable, .waiting]' -timeline 500ms a.er \
		<<<$'[0.2,0.05,0.2]\n[0.15,0,0.35]'
	yields '.rows[] | [.running, .elapsed]' -concurrency a.er <<<$'[0.75,1]\n[0,0.31]\n[1,0.63]\n[2,0.06]'
	yields '.rows[0] | [.running, .elapsed]' -thread_select 2 -filters 'TSTAMP >= 500ms' -concurrency a.er <<<'[0.5,0.4]'
}

@test "the critical path follows wakeups, exits and the making of threads" {
	cells -wakeups a.er <<-'END'
		<Total> 3 1.57 null
		Process 1, Thread 1 (main) 1 0.8 Process 1, Thread 2 (worker)
		Process 1, Thread 2 (worker) 1 0.57 Process 1, Thread 3 (feeder)
		Process 1, Thread 3 (feeder) 1 0.2 <Outside>
	END
	yields '.rows[] | [.thrid, .time, .running, .runnable, .waiting]' -critical_path a.er <<-'END'
		[null,1,0.64,0.16,0.2]
		[3,0.55,0.3,0.05,0.2]
		[2,0.3,0.2,0.1,0]
		[1,0.15,0.14,0.01,0]
	END
	yields '[.rows[].time]' -thread_select 2 -time_select 0.4s-0.8s -critical_path a.er <<<'[0.4,0.2,0.2]'
	equal "$(folded a.er -filters CRITICAL | sed 's/.*;//; s/ .*//' | sort | xargs)" 'finish make parse send'
}

@test "a set of threads is dropped when its numbers would mean others" {
	small_experiment b.er
	small_experiment c.er
	run -0 --separate-stderr mx display -combine threads mine 2:1 -drop_exp 1 -threads a.er b.er c.er
	lacks "$output" mine
	contains "$stderr" "dropped 'combine threads mine 2:1'"
	contains "$(mx display -combine threads mine 2:1 -add_exp c.er -threads a.er b.er 2>&1)" ' mine'
}

@test "a real run has its critical path where the kernel tells of wakeups, and else says why not" {
	needs_root
	unshare --mount mount -t tracefs nodev /sys/kernel/tracing || skip "tracefs cannot be mounted"
	compile relay.c
	unshare --mount sh -c 'mount -t tracefs nodev /sys/kernel/tracing && mx collect -q -w on -O told ./relay'
	yields '[.rows[] | select(.name | test("worker")) | .waker | test("feeder")] | any' -wakeups told.er <<<true
	run -0 mx display -printmode json -critical_path told.er
	output=$(jq -r '.rows[] | "\(.name | sub(".*\\("; "") | rtrimstr(")")) \(.running)"' <<<"$output")
	holds "$(printed feeder) > 0.19 && $(printed worker) > 0.09"
	lacks "$output" bystander

	unshare --mount sh -c 'mount -t tmpfs none /sys/kernel/tracing && mx collect -q -w on -O untold true'
	refuses 'only to root, with tracefs' -critical_path untold.er
	refuses 'only to root, with tracefs' -filters CRITICAL -functions untold.er
}
