#!/usr/bin/env bats
# The numbers that `platform` makes of a recording.

load usage

@test "the first look has the machine, the limit, resources, intervals and stretches" {
	three_intervals
	LC_ALL=C.UTF-8 run -0 --separate-stderr mx display -platform a.er
	[[ -z $stderr ]]
	diff -u - <(grep -v 'not available' <<<"$output" | tr -s ' =') <<-'END'
		Platform of a.er: , 10 s read every 1 s
		Synthetic CPU, 2 sockets, 4 cores, 4 CPUs; 16.0 GiB in 2 nodes
		Disks: sda; network: eth0 lo

		Likely limit: disk, for 40 % of the time: tasks waited for a busy disk
		Otherwise: cpu 40 %, idle 20 %
		Busiest second: 4s-5s, with 4.00 CPUs in use

		Resource Mean Peak Peak at 0s-10s
		= = = = =
		CPU busy 40.0 % 100.0 % 4s-5s ··███▇▁▁▁▁
		CPUs in use 1.60 4.00 4s-5s ··███▇▁▁▁▁
		Busiest CPU 40.0 % 100.0 % 4s-5s ··███▇▁▁▁▁
		CPU in the kernel 4.0 % 5.0 % 2s-3s ··▁▁▁▁▁▁▁▁
		Memory used 1.40 GiB 2.00 GiB 6s-7s ▄▄▄▄▄▄████
		Page faults 0 /s 0 /s ··········
		Busiest disk 36.0 % 90.0 % 6s-7s ······▇▇▇▇
		Disk reads 0 B/s 0 B/s ··········
		Disk writes 205 MB/s 512 MB/s 6s-7s ······████
		Busiest link 0.0 % 0.0 % ··········
		Network received 0 B/s 0 B/s ··········
		Network sent 0 B/s 0 B/s ··········
		Loopback 0 B/s 0 B/s ··········

		Means by marked interval

		Start End CPU Kernel Memory Disk Net in Net out Loopback Likely limit For Mark
		= = = = = = = = = = = =
		0. 2.000 0.0 % 0.0 % 1.00 GiB 0.0 % 0 B/s 0 B/s 0 B/s idle 100.0 % <Start>
		2.000 6.000 95.0 % 5.0 % 1.00 GiB 0.0 % 0 B/s 0 B/s 0 B/s cpu 100.0 % compute
		6.000 10.000 5.0 % 5.0 % 2.00 GiB 90.0 % 0 B/s 0 B/s 0 B/s disk 100.0 % save

		Stretches

		Time Length Resource State Likely limit For
		= = = = = =
		0s-2s 2.000 machine idle idle 100.0 %
		2s-6s 4.000 cpu saturated cpu 100.0 %
		6s-10s 4.000 disk saturated disk 100.0 %
	END
}

@test "a sparkline is ASCII in an ASCII locale, and programs get none" {
	three_intervals
	contains "$(LC_ALL=C mx display -platform a.er)" '4s-5s   ..###91111'
	equal "$(LC_ALL=C mx display -printmode json -platform a.er)" \
		"$(LC_ALL=C.UTF-8 mx display -printmode json -platform a.er)"
}

@test "CPUs are shown by state, and the machine's are their sums" {
	record a.er <<-'END'
		cpu 0 0.5 0.25 0.05
		cpu 3 0.1 0
		set cpu.idle 3 0.4
		set cpu.steal 3 0.2
		set cpu.softirq 3 0.3
		set cpu.frequency 0-1 2e9
		set cpu.frequency 2-3 3e9
		set sched.switches "" 5000
		set sched.runnable "" 3
		set pressure.some cpu 0.25
		run 2
	END
	yields '.rows[] | select(.mean > 0 and .device != "1" and .device != "2") |
		"\(.name) \(.device) \(.mean * 1e3 | round / 1e3) \(.unit)"' -platform cpu a.er <<-'END'
		"cpu.busy null 33.75 %"
		"cpu.in_use null 1.35 "
		"cpu.busiest null 75 %"
		"cpu.usable null 33.75 %"
		"cpu.user null 15 %"
		"cpu.kernel null 13.75 %"
		"cpu.system null 6.25 %"
		"cpu.softirq null 7.5 %"
		"cpu.steal null 5 %"
		"cpu.iowait null 1.25 %"
		"cpu.idle null 65 %"
		"cpu.frequency null 2500000000 Hz"
		"cpu.run_queue null 3 "
		"cpu.pressure null 25 %"
		"cpu.switches null 5000 /s"
		"cpu.busy 0 75 %"
		"cpu.user 0 50 %"
		"cpu.system 0 25 %"
		"cpu.iowait 0 5 %"
		"cpu.idle 0 20 %"
		"cpu.frequency 0 2000000000 Hz"
		"cpu.busy 3 60 %"
		"cpu.user 3 10 %"
		"cpu.softirq 3 30 %"
		"cpu.steal 3 20 %"
		"cpu.idle 3 40 %"
		"cpu.frequency 3 3000000000 Hz"
	END
	contains "$(mx display -platform cpu a.er | tr -s ' ')" \
		'3 60.0 % 60.0 % 10.0 % 0.0 % 0.0 % 0.0 % 30.0 % 20.0 % 0.0 % 40.0 % 3.00 GHz n/a'
}

@test "latency is weighted by requests, and a stacked disk does not count twice" {
	record a.er <<-'END'
		configure '{"disks": [{"name": "md0", "stacked": true}]}'
		set disk.write_bytes md0 1024000
		set disk.write_bytes sda 1024000
		set disk.queue_time sda 2.5
		set disk.writes sda 900
		set disk.write_time sda 0.9
		run 1
		set disk.writes sda 100
		set disk.write_time sda 1.1
		run 1
		set disk.writes sda 0
		set disk.write_time sda 0
		run 2
	END
	equal "$(figures disk.latency -platform disks a.er)" '0.002 0.011'
	equal "$(figures disk.iops:sda -platform disks a.er)" '250 900'
	equal "$(figures disk.queue -platform disks a.er)" '2.5 2.5'
	equal "$(figures disk.write -platform disks a.er)" '1024000 1024000'
	equal "$(figures disk.write:md0 -platform disks a.er)" '1024000 1024000'
	equal "$(figures disk.latency -time_select 2s- -platform disks a.er)" 'null null'
}

@test "a link is as busy as its fuller direction; loopback and virtual ones have no speed" {
	record a.er <<-'END'
		configure '{"interfaces": [{"name": "lo", "loopback": true}, {"name": "eth0", "bits_per_second": 1e9}, {"name": "veth0", "virtual": true, "bits_per_second": 1e6}]}'
		set net.rx_bytes eth0 25e6
		set net.tx_bytes eth0 50e6
		set net.tx_bytes veth0 50e6
		set net.tx_bytes lo 3e9
		run 1
	END
	equal "$(figures network.busy -platform network a.er)" '40 40'
	equal "$(figures network.busy:lo -platform network a.er)" 'null null'
	equal "$(figures network.busy:veth0 -platform network a.er)" 'null null'
	equal "$(figures network.sent -platform network a.er)" '50000000 50000000'
	equal "$(figures network.loopback -platform network a.er)" '3000000000 3000000000'
	LC_ALL=C mx display -platform network a.er | grep '^lo .* #$'
}

@test "memory is shown by node, and hardware counters by socket" {
	record a.er <<-'END'
		set node.used 0 1048576
		set node.used 1 3145728
		set socket.cycles 0-1 6e9
		set socket.instructions 0 1e9
		set socket.instructions 1 3e9
		set socket.cache_misses 0-1 2e7
		set socket.read_bytes 0-1 1024e6
		set socket.energy 0-1 80
		run 2
	END
	equal "$(figures memory.used:1 -platform memory a.er)" '3145728 3145728'
	contains "$(mx display -platform memory a.er | tr -s ' ')" '1 3.00 MiB 3.00 MiB n/a'
	equal "$(figures hardware.cpi -platform hardware a.er)" '3 3'
	equal "$(figures hardware.cpi:0 -platform hardware a.er)" '6 6'
	equal "$(figures hardware.misses -platform hardware a.er)" '0.01 0.01'
	equal "$(figures hardware.memory_read -platform hardware a.er)" '2048000000 2048000000'
	equal "$(figures hardware.power -platform hardware a.er)" '160 160'
}

@test "what the machine lacks is not available, with the reason, in every format" {
	record a.er <<-'END'
		configure '{"unavailable": {"socket.energy": "there is no RAPL"}}'
		run 1
	END
	contains "$(mx display -platform a.er | tr -s ' ')" \
		'Power of the sockets n/a n/a not available: there is no RAPL'
	contains "$(mx display -printmode csv -platform hardware a.er)" \
		'1,hardware.power,,Power of the sockets,W,,,,there is no RAPL'
	yields '.rows[] | select(.name == "hardware.power") | [.mean, .peak, .unavailable]' \
		-platform a.er <<<'[null,null,"there is no RAPL"]'
}

@test "a counter that steps back, a device that goes and a pause are gaps, not spikes or zeros" {
	record a.er <<-'END'
		cpu 0-3 0.5 0
		set disk.write_bytes sda 512000
		run 2
		reset disk.write_bytes sda
		reset cpu.idle 1
		run 1
		drop cpu.* 3
		run 1
		pause 2
		run 1
		drop disk.* sda
		run 1
	END
	shows -printmode csv -platform series 'disk.write,cpu.busy,cpu.busy:[13]' a.er <<-'END'
		expid,start,end,disk.write,cpu.busy,cpu.busy:1,cpu.busy:3
		1,0,1,512000,50,50,50
		1,1,2,512000,50,50,50
		1,2,3,,50,,50
		1,3,4,512000,50,50,
		1,6,7,512000,50,50,
		1,7,8,,50,50,
	END
	equal "$(figures disk.write -platform a.er)" '512000 512000'
	contains "$(LC_ALL=C mx display -platform a.er)" '## #  #'$'\n'
	yields '.verdicts[].recorded' -platform a.er <<<6
}

@test "a row that a mark cuts short makes no peak, and breaks no stretch" {
	record a.er <<-'END'
		cpu 0-3 0.95 0
		set memory.faults "" 1000
		run 2
		cpu 0-3 0 0
		set memory.faults "" 2000
		run 0.03
		mark next
		cpu 0-3 0.95 0
		set memory.faults "" 0
		run 2
	END
	equal "$(figures memory.faults -platform a.er | cut -d' ' -f2)" 1000
	yields '.stretches[] | [.name, .time]' -platform a.er <<<'["cpu","0s-4.03s"]'
}

@test "series takes names, patterns and a step" {
	three_intervals
	shows -printmode csv -platform series 'CPU.busy,disk.w*e' 4s a.er <<-'END'
		expid,start,end,cpu.busy,disk.write
		1,0,4,47.5,0
		1,4,8,50,256000000
		1,8,10,5,512000000
	END
	yields '.rows | length, (.[0] | has("hardware.power"))' -limit 2 -platform series 0.5s a.er <<<$'2\ntrue'
	refuses "no series is called 'disk.reed'" -platform series cpu.busy,disk.reed a.er
	refuses "did you mean 'disk.read'" -platform series disk.reed a.er
	refuses 'more than 67108864 values' -platform series 1ns a.er
	refuses 'expected a duration' -platform series cpu.busy 0s a.er
	refuses "only 'series' takes more" -platform cpu 3 a.er
	refuses "'gpu' is not one of: topology" -platform gpu a.er
}

@test "a recording of many blocks gives the same sums whole and second by second" {
	printf 'machine 2 1\nbusy 600\n' | "$BUILD/testsuite/tools/synthesize-platform" a.er
	local whole seconds
	whole=$(figures disk.read -platform disks a.er)
	seconds=$(mx display -printmode csv -foreach second 'platform series disk.read' a.er |
		awk -F, 'NR > 1 { sum += $5; if ($5 > peak) peak = $5 }
			END { printf "%.6f %d", sum / (NR - 1), peak }')
	near "${whole% *}" "${seconds% *}" 0.01
	equal "${whole#* }" "${seconds#* }"
}

@test "the topology lists what the recording describes, whatever its names and types" {
	record a.er <<-'END'
		configure '{"cores": "many", "caches": [7, {"level": 3, "bytes": 1048576}], "nodes": {}, "usable_cpus": "9-3,0-99999999999", "cgroup": {"cpu_limit": 1.5}, "pci": [{"name": "=<b>\\\\u001b[2J"}]}'
		set disk.busy_time "=a\033[2J\377" 0.5
		run 1
	END
	yields '[.rows[0].sockets, .rows[0].cores, (.cpus | length), .caches[1].bytes,
		.cgroup[0].cpu_limit, .interfaces[1].bits_per_second]' -platform topology a.er \
		<<<'[2,null,4,1048576,1.5,1000000000]'
	local mode
	for mode in text csv html json; do
		run -0 mx display -printmode "$mode" -platform -platform topology -platform disks \
			-platform series '*:*' a.er
		lacks "$output" $'\033'
		lacks "$output" ',='
		iconv -f UTF-8 -t UTF-8 <<<"$output" >/dev/null
	done
}

@test "damage is stated and fails the run, and the intact rows are reported" {
	printf 'machine 2 1\ncpu 0-1 0.5 0\nrun 600\n' | "$BUILD/testsuite/tools/synthesize-platform" a.er
	printf 'XXXX' | dd of=a.er/platform/series bs=1 seek=60 conv=notrunc status=none
	run -1 --separate-stderr mx display -printmode json -platform a.er
	contains "$stderr" 'a.er is damaged'
	equal "$(jq -c '[.rows[0].mean, .verdicts[0].recorded]' <<<"$output")" '[50,344]'
}
