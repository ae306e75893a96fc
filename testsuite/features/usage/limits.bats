#!/usr/bin/env bats
# The rules that name the likely limit, and the stretches that follow from them.

load usage

# limits: standard input has a line for each case: NAME|COMMAND;COMMAND... Each starts from rest.
limits() {
	local name commands
	while IFS='|' read -r name commands; do
		printf '%s\n' "mark '$name'" 'cpu 0-3 0 0' 'set memory.available "" 8589934592' \
			'set '{memory.faults,memory.huge_faults,sched.forks,swap.in,cgroup.throttled_periods}' "" 0' \
			'set pressure.some '{memory,io}' 0' 'set disk.busy_time sda 0' \
			'set net.tx_'{bytes,packets}' '{lo,eth0}' 0' 'set socket.cache_misses 0 0' \
			'set cgroup.memory "" 0' "${commands//;/$'\n'}" 'run 3'
	done | record a.er
	mx display -printmode json -platform intervals a.er | jq -r '.rows[] | "\(.name): \(.limit)"'
}

@test "each kind of load names its limit, and its near miss does not" {
	limits >found <<-'END'
		rest|configure '{"cgroup": {"memory_limit_bytes": 1048576}}'
		light|cpu 0-3 0.4 0.1
		all CPUs|cpu 0-3 0.9 0.05
		pinned thread|cpu 2 1 0
		wandering thread|cpu 0-1 0.5 0
		many light threads|cpu 0-3 0.25 0
		quota|cpu 0-3 0.4 0;set cgroup.periods "" 10;set cgroup.throttled_periods "" 9
		quota seldom|cpu 0-3 0.4 0;set cgroup.throttled_periods "" 1
		memory stalls|cpu 0-3 0 0.95;set pressure.some memory 0.3
		swapping|cpu 0 0 0 0.9;set disk.busy_time sda 1;set swap.in "" 40960000
		page faults|cpu 0 0.1 0.9;set memory.faults "" 300000
		huge page faults|cpu 0 0.1 0.9;set memory.faults "" 3000;set memory.huge_faults "" 3000
		faults while computing|cpu 0 0.8 0.2;set memory.faults "" 300000
		faults of new programs|cpu 0 0.1 0.9;set memory.faults "" 300000;set sched.forks "" 2000
		cache misses|cpu 0-3 1 0;set socket.cycles 0 9e9;set socket.instructions 0 3e9;set socket.cache_misses 0 9e7
		slow without misses|cpu 0-3 1 0
		memory full|set memory.available "" 104857600
		cgroup full|set cgroup.memory "" 1048576
		waiting for a disk|cpu 0 0 0.1 0.6;set disk.busy_time sda 0.6
		stalled by a disk|set pressure.some io 0.5;set disk.busy_time sda 0.6
		disk without waiting|set disk.busy_time sda 0.95
		disk behind full CPUs|cpu 0-3 1 0;set disk.busy_time sda 1;set pressure.some io 0.5
		disk behind one core|cpu 0 1 0;set disk.busy_time sda 0.95
		full link|cpu 0 0 0.1;set net.tx_bytes eth0 115e6
		half a link|cpu 0 0 0.1;set net.tx_bytes eth0 60e6
		loopback|cpu 0-3 0.05 0.95;set net.tx_bytes lo 4e9
		small packets|cpu 0-1 0.1 0.4;set net.tx_packets lo 90000
		loopback while computing|cpu 0-3 0.8 0.2;set net.tx_bytes lo 4e9
		system calls|cpu 0-3 0.05 0.95
		no readings|drop cpu.* 0;drop cpu.* 1;drop cpu.* 2;drop cpu.* 3
	END
	diff -u - found <<-'END'
		rest: idle
		light: none
		all CPUs: cpu
		pinned thread: one core
		wandering thread: one core
		many light threads: none
		quota: cgroup throttling
		quota seldom: none
		memory stalls: memory
		swapping: memory
		page faults: memory
		huge page faults: memory
		faults while computing: one core
		faults of new programs: one core
		cache misses: memory
		slow without misses: cpu
		memory full: memory
		cgroup full: memory
		waiting for a disk: disk
		stalled by a disk: disk
		disk without waiting: disk
		disk behind full CPUs: cpu
		disk behind one core: one core
		full link: network
		half a link: none
		loopback: network
		small packets: network
		loopback while computing: cpu
		system calls: cpu
		no readings: null
	END
}

@test "the CPUs are full when those that may be used are" {
	record a.er <<-'END'
		configure '{"usable_cpus": "0,2"}'
		cpu 0 1 0
		cpu 2 1 0
		run 1
	END
	yields '.verdicts[].limit' -platform a.er <<<'"cpu"'
}

@test "an interval's limit is the one that held for longest, which its means would hide" {
	record a.er <<-'END'
		cpu 0-3 1 0
		run 2
		cpu 0-3 0 0
		set disk.busy_time sda 1
		run 3
	END
	yields '.rows[] | [.name, .limit, .limit_percent, .["disk.busy"], .["disk.busy.peak"]]' \
		-platform intervals a.er <<<'["<Start>","disk",60,60,100]'
}

@test "stretches end where the state, the recording or the selection does" {
	three_intervals
	yields '.rows[] | "\(.time) \(.name) \(.state) \(.limit)"' -platform stretches a.er <<-'END'
		"0s-2s machine idle idle"
		"0s-2s cpu idle idle"
		"0s-6s disk idle cpu"
		"0s-10s network idle disk"
		"2s-6s cpu saturated cpu"
		"6s-10s disk saturated disk"
		"6s-10s cpu idle disk"
	END
	yields '.stretches[].time' -filters 'TSTAMP > 2.5s && Seconds != 4' -platform a.er <<-'END'
		"2.5s-4s"
		"5s-6s"
		"6s-10s"
	END
}

@test "the first look keeps the ten longest stretches, in order of time" {
	local length
	for length in 1 3 2 4 1 5 6 7 8 9 1 2 2; do
		printf '%s\n' 'cpu 0-3 1 0' "run $length" 'cpu 0-3 0.5 0' 'run 1'
	done | record a.er
	yields '[.stretches[].length]' -platform a.er <<<'[3,2,4,5,6,7,8,9,2,2]'
	contains "$(mx display -platform a.er)" 'The 10 longest of 13 stretches'
}

@test "text shows each interval's resources under its limit" {
	three_intervals
	run -0 mx display -platform intervals a.er
	contains "$output" $'Interval save\nLikely limit: disk, for 100 % of the time: tasks waited'
	contains "$(tr -s ' ' <<<"${output#*Interval save}")" 'Disk writes 512 MB/s 512 MB/s 6s-7s'
}
