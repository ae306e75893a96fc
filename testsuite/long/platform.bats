#!/usr/bin/env bats
# Runs alone: it loads the whole machine, and names what was full.
# Real loads between marks, beside sar.

load ../helpers
load ../features/display/common

SADC=$(command -v /usr/lib/sysstat/sadc /usr/lib64/sa/sadc /usr/lib/sa/sadc | head -n 1)

# No load runs meanwhile, so both tools see the same work between two of these.
take_readings() {
	mx platform mark "$1"
	"$SADC" -S DISK 1 1 readings.sa
}

setup_file() {
	[[ $SADC ]] || return 0
	cd "$BATS_FILE_TMPDIR" || return
	export XDG_STATE_HOME=$PWD
	compile loads.c
	if dd if=/dev/zero of=scratch bs=1M count=1 oflag=direct status=none &&
		[[ -e /sys/dev/block/$(stat -c %Hd:%Ld .) ]]; then
		export LOADS='cpu memory disk network'
	else
		export LOADS='cpu memory network'
	fi
	./loads hold 3>&- &
	echo $! >holder
	eventually has_state $! T
	mx platform start -q -i 250ms -o loads.er 3>&-
	local load threads TIMEFORMAT='%U %S'
	for load in $LOADS; do
		take_readings "$load"
		threads=2
		[[ $load == disk ]] || threads=$(getconf _NPROCESSORS_ONLN)
		{ time ./loads "$load" 2.5 "$threads"; } 2>"$load.time"
	done
	take_readings end
	mx platform stop -q
}

teardown_file() {
	[[ $SADC ]] || return 0
	cd "$BATS_FILE_TMPDIR" || return
	kill -KILL "$(<holder)"
	mx platform stop -q 2>/dev/null || true
}

setup() {
	[[ $SADC ]] || skip "sysstat is not installed"
	cd "$BATS_FILE_TMPDIR" || return
}

# choose LOAD: reads both tools' figures of its interval, and how long each says that it was.
choose() {
	[[ " $LOADS " == *" $1 "* ]] || skip "the test's directory is on no disk of this machine"
	local index
	index=$(wc -w <<<"${LOADS%"$1"*}")
	OURS=$(mx display -printmode json -mark_select "$1" -platform cpu -platform memory \
		-platform disks -platform network -platform loads.er | jq -s .)
	OUR_SECONDS=$(jq '.[-1].verdicts[0].recorded' <<<"$OURS")
	THEIRS=$(sadf -j readings.sa -- -u ALL -r -B -w -d -n DEV |
		jq ".sysstat.hosts[0].statistics[$index]")
	THEIR_SECONDS=$(sadf -r -O debug readings.sa -- -u | awk -F'; ' -v n="$index" '
		/^# uptime_cs/ { times[count++] = $2 } END { print (times[n + 1] - times[n]) / 100 }')
}

ours() {
	jq -e --arg key "$1" \
		'first(.[].rows[] | select([.name, .device // empty] | join(":") == $key)).mean' <<<"$OURS"
}

theirs() {
	jq -e "$1" <<<"$THEIRS"
}

# agree NAME JQ: the two rates make the same total, so a late reading does not matter.
agree() {
	echo "$1: $(ours "$1") for $OUR_SECONDS s; sar $(theirs "$2") for $THEIR_SECONDS s"
	within 5 "$(ours "$1") * $OUR_SECONDS" "$(theirs "$2") * $THEIR_SECONDS"
}

# names LOAD LIMIT: unless, by sar's account, the machine had other work or less than its CPUs.
names() {
	local cpus own busy
	cpus=$(getconf _NPROCESSORS_ONLN)
	own=$(awk '{ print $1 + $2 }' "$1.time")
	busy=$(theirs ".[\"cpu-load\"][0] | (100 - .idle - .iowait) / 100 * $cpus * $THEIR_SECONDS")
	holds "$busy - $own < 0.2 * $cpus * $THEIR_SECONDS" 2>/dev/null ||
		skip "others used the machine: $busy s of CPU time, of which the load had $own"
	[[ $(mx display -platform loads.er) != *'the cgroup may use'* && $(nproc) == "$cpus" ]] ||
		skip "the test may not use all CPUs"
	equal "$(jq -r '.[-1].intervals[0].limit' <<<"$OURS")" "$2"
}

@test "CPU time agrees with sar's" {
	choose cpu
	agree cpu.busy '.["cpu-load"][0] | 100 - .idle - .iowait'
	agree cpu.user '.["cpu-load"][0] | .usr + .guest'
}

@test "page faults and memory agree with sar's" {
	choose memory
	agree cpu.system '.["cpu-load"][0].sys'
	# With huge pages the load makes too few faults to stand out from those of the readings.
	holds "$(theirs .paging.fault) < 50000" 2>/dev/null || agree memory.faults .paging.fault
	within 5 "$(mx display -printmode json -mark_select memory -platform series memory.used loads.er |
		jq '.rows[-1]["memory.used"]')" "$(theirs '.memory.memused * 1024')"
}

@test "a disk's figures agree with sar's" {
	choose disk
	local disk name
	disk=$(theirs '.disk | max_by(.wkB)')
	name=$(jq -r '.["disk-device"]' <<<"$disk")
	THEIRS=$disk
	agree "disk.write:$name" '.wkB * 1024'
	agree "disk.iops:$name" .tps
	agree "disk.busy:$name" '.["util-percent"]'
	agree "disk.queue:$name" '.["aqu-sz"]'
	# sar prints hundredths of a millisecond.
	near "$(ours "disk.latency:$name") * 1000" "$(theirs .await)" "$(theirs '.await / 20 + 0.005')"
}

@test "loopback traffic agrees with sar's" {
	choose network
	THEIRS=$(theirs '.network["net-dev"][] | select(.iface == "lo")')
	agree network.loopback '.txkB * 1024'
	agree network.packets_in:lo .rxpck
}

@test "spinning threads are limited by the CPUs" {
	choose cpu
	names cpu cpu
}

@test "touching new pages is limited by memory" {
	choose memory
	names memory memory
}

@test "direct writes are limited by the disk" {
	choose disk
	names disk disk
}

@test "a loopback stream is limited by the network" {
	choose network
	names network network
}
