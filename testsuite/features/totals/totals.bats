#!/usr/bin/env bats
# The total is what the kernel charged, and what no sample saw is labelled.

load ../../helpers

# check_splits PREFIX
check_splits() {
	local case linking interval rounds
	for case in $(matrix -pie:0.5:8 -static:0.5:8 -pie:on:20 -static:on:20); do
		IFS=: read -r linking interval rounds <<<"$case"
		compile split.c "$linking"
		run -0 "$1" mx collect -q -O split -p "$interval" ./split 2 0.05 "$rounds"
		within 2 "$(total split.er)" "$(printed cpu)"
		holds "$(unsampled_share split.er) < 10"
		has_share split.er sixty 60
		has_share split.er thirty 30
		has_share split.er ten 10
	done
}

@test "split has its total and its shares, as root" {
	needs_root
	check_splits env
}

@test "split has its total and its shares, as an ordinary user" {
	become_user
	check_splits as_user
}

@test "a long interval, or none, leaves the total true" {
	compile split.c
	for interval in lo off; do
		run -0 mx collect -q -O split -p "$interval" ./split 2 0.27
		within 2 "$(total split.er)" "$(printed cpu)"
	done
	near "$(share split.er '<Unsampled>')" 100 0.01
	contains "$(quality split.er unsampled_remedy)" "100% had no clock"
}

@test "threads that are shorter than an interval are counted, and get their share of samples" {
	become_user
	compile split.c
	record() { run -0 "$prefix" mx collect -q -p hi -O "$prefix" ./split "$1" 0.0005; }
	for prefix in $(matrix as_user env); do
		AMONG='sixty|thirty|ten' enough_samples 140 "$prefix.er" record 1500
		within 5 "$(total "$prefix.er")" "$(printed cpu)"
		holds "$(total "$prefix.er" -thread_select /worker-/) > 0.9 * 1500 * 0.0005"
		! is_quiet || holds "$(unsampled_share "$prefix.er") < 25"
		# Each function overshoots its time, which evens out their shares.
		has_share "$prefix.er" sixty '>=45' -filters "$(among 'sixty|thirty|ten')"
		has_share "$prefix.er" ten '>=10' -filters "$(among 'sixty|thirty|ten')"
	done
}

@test "time in the kernel is labelled for an ordinary user, in the second that it was spent" {
	(($(</proc/sys/kernel/perf_event_paranoid) == 2)) || skip "ordinary users can sample the kernel"
	become_user
	compile kernel.c
	run -0 as_user mx collect -q -o kernel sh -c 'sleep 1.1; exec ./kernel'
	within 5 "$(total kernel.er)" "$(printed cpu)"
	holds "$(share kernel.er '<Kernel>') > 90"
	contains "$(quality kernel.er unsampled_remedy)" "is in the kernel"
	holds "$(total kernel.er -time_select 0s-1s) < 0.02"
}

@test "time in the kernel has kernel frames for root" {
	needs_root
	compile kernel.c
	run -0 mx collect -q -o kernel ./kernel
	within 5 "$(total kernel.er)" "$(printed cpu)"
	has_share kernel.er read_zeros '>=98'
	has_share kernel.er read_zero '>=85'
}

@test "hundreds of short processes add up to what the kernel charged" {
	become_user
	compile charged.c
	for prefix in $(matrix as_user env); do
		# shellcheck disable=SC2016
		run -0 "$prefix" mx collect -q -o "$prefix" ./charged sh -c 'for i in $(seq 400); do env true; done'
		within 5 "$(total "$prefix.er")" "$(printed cpu)"
	done
}

# The kernel swaps the counts of a parent and its child when a CPU passes between them.
@test "a parent is never charged with its children's time, even when mx is behind" {
	compile spin.c
	compile charged.c
	cat >job <<-'END'
		for round in 1 2 3; do
			kill -STOP "$RECORDER"
			sh -c './spin 0.04; ./spin 0.005; true' &
			sh -c './spin 0.03; ./spin 0.005; true' &
			wait
			kill -CONT "$RECORDER"
			sleep 0.05
		done
	END
	# shellcheck disable=SC2016
	run -0 taskset -c 0 mx collect -q -o late sh -c 'RECORDER=$PPID exec ./charged sh job'
	within 5 "$(total late.er)" "$(printed cpu)"
	run -0 mx display -printmode json -processes late.er
	holds "$(jq '[.rows[1:][] | select(.name | contains("spin") | not)["e.totalcpu"]] | max' <<<"$output") < 0.025"
}

@test "each image of a process that execs has its own time" {
	compile spin.c
	cp spin second
	SPUN=spun mx collect -q -o exec ./spin 0.2 ./second 0.4
	within 3 "$(total exec.er)" "$(spun)"
	run -0 mx display -printmode json -processes exec.er
	within 5 "$(jq '.rows[] | select(.name | contains("second"))["e.totalcpu"]' <<<"$output")" "$(spun 2) - $(spun 1)"
}

@test "a child that outlives the program is named, and runs on" {
	compile spin.c
	mx collect -o orphan bash -c "$(declare -f eventually has_used fail)"'
		./spin 60 >/dev/null 2>&1 3>&- &
		echo $! >pid
		eventually has_used $! 0.1' 2>messages
	started "$(<pid)"
	contains "$(<messages)" "still running, and no longer recorded: spin ($(<pid))"
	kill -0 "$(<pid)"
	has_time orphan.er spin '>=0.09'
}

@test "--wait-all records a child that outlives the program" {
	compile spin.c
	compile charged.c
	run -7 mx collect -q --wait-all -o orphan sh -c './charged ./spin 0.3 & exit 7'
	has_time orphan.er spin 0.3
	within 5 "$(total orphan.er -thread_select '/^(charged|spin)$/')" "$(printed cpu)"
}

@test "what a full ring drops is stated, and is still in the total" {
	compile spin.c
	compile charged.c
	# The kernel tells of a loss only with the next record in the same CPU's ring.
	mx collect -p 0.25 -o lossy taskset -c "$(awk '{ print $39 }' /proc/self/stat)" \
		./charged sh -c 'echo $$ >pid; exec ./spin 60' >said 2>messages &
	local recorder=$! program
	eventually test -s pid
	program=$(<pid)
	started "$recorder" "$program"
	eventually has_used "$program" 0.05
	kill -STOP "$recorder"
	eventually has_used "$program" "$(calculate "$(cpu_time "$program") + 0.5")"
	kill -CONT "$recorder"
	has_caught_up() { holds "$(quality lossy.er lost_samples) > 0" 2>/dev/null; }
	eventually has_caught_up
	kill -KILL "$program"
	wait "$recorder"
	contains "$(<messages)" "lost"
	within 3 "$(total lossy.er)" "$(output=$(<said) printed cpu)"
	holds "$(inclusive lossy.er '<Unsampled>') > 0.2"
	contains "$(quality lossy.er unsampled_remedy)" "was lost"
}

@test "a program that this user may not sample is counted in its own seconds, with a warning" {
	needs_root
	become_user
	compile spin.c
	chmod 711 spin
	run -0 as_user mx collect -q -o hidden sh -c 'SPUN=spun exec ./spin 1.3'
	contains "$output" "may not sample"
	within 3 "$(total hidden.er)" "$(spun)"
	contains "$(quality hidden.er unsampled_remedy)" "protected"
	holds "$(total hidden.er -time_select 0s-1s) < 1.1"
}

@test "a process and a thread with odd names keep their numbers" {
	compile spin.c
	local name=$'a) R 1\n\e[2J;\xff'
	cp spin "$name"
	SPUN=spun run -0 mx collect -o odd "./$name" 0.2
	within 5 "$(total odd.er)" "$(spun)"
	run -0 mx display -header -threads -processes -objects odd.er
	contains "$output" 'a) R 1\x0a\x1b[2J;'
	lacks "$output" $'\e'
}
