#!/usr/bin/env bats
# `mx platform` and `mx collect --platform` on this machine.
# shellcheck disable=SC2030,SC2031
load ../../helpers

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export HOME=$BATS_TEST_TMPDIR TMPDIR=$BATS_TEST_TMPDIR
	unset XDG_STATE_HOME
}

# launched COMMAND...: runs an `mx platform start`, and sets $recorder to its pid.
launched() {
	run -0 "$@"
	recorder=$(sed -En 's/.* as process ([0-9]+);.*/\1/p' <<<"$output")
	started "$recorder"
}

# Its parent is init, which in a container may leave it a zombie.
has_ended() {
	[[ ! -e /proc/$1 ]] || has_state "$1" Z 2>/dev/null
}

# mean EXPERIMENT NAME
mean() {
	mx display -printmode json -platform "$1" 2>/dev/null |
		jq -e --arg name "$2" 'first(.rows[] | select(.name == $name)).mean // empty' ||
		no_number "$1 has no $2"
}

duration() {
	mx display -header "$1" 2>/dev/null | awk '/Duration/ { print $3 }'
}

# has_lasted EXPERIMENT SECONDS
has_lasted() {
	holds "$(duration "$1") >= $2" 2>/dev/null
}

@test "start, mark and stop make an ordinary experiment" {
	launched mx platform start -o run -c 'the first' -i 50ms
	mx platform mark 'one <b>'
	mx mark -e run two
	mkdir elsewhere
	(cd elsewhere && mx platform mark three)
	eventually has_lasted run.er 0.2
	run -0 mx platform stop
	contains "$output" "mx display -platform $(pwd -P)/run.er"
	run -0 --separate-stderr mx display -header run.er
	[[ ! $stderr && ! -e run.er/platform/tail ]]
	contains "$output" 'Comment: the first'
	[[ $(sed -n 's/.*Mark: [0-9.]* s //p' <<<"$output") == $'one <b>\ntwo\nthree' ]]
	holds "$(mean run.er cpu.busy) > 0 && $(mean run.er memory.used) > 1000000"
	[[ $(jq .threads run.er/platform/configuration.json) == $(getconf _NPROCESSORS_ONLN) ]]
	eventually has_ended "$recorder"
}

# testsuite/long/platform.bats compares more figures with sar's.
@test "page faults are no fewer than between its start and stop, and no more than around them" {
	local counts=()
	count() { counts+=("$(awk '$1 == "pgfault" { print $2 }' /proc/vmstat)"); }
	count
	launched mx platform start -o run -i 50ms
	mx platform mark first
	count
	perl -e '$text = "x" x 100e6'
	count
	mx platform mark last
	mx platform stop -q
	count
	local faults
	faults=$(mx display -printmode json -platform memory -platform run.er |
		jq -s 'first(.[0].rows[] | select(.name == "memory.faults")).mean * .[1].verdicts[0].recorded')
	holds "$faults > 0.95 * (${counts[2]} - ${counts[1]}) && $faults < 1.05 * (${counts[3]} - ${counts[0]})"
}

@test "the recorder is detached, and holds nothing of its caller's" {
	launched mx platform start 7>held
	[[ $(sed 's/.*) //' "/proc/$recorder/stat" | cut -d ' ' -f 4) == "$recorder" ]]
	[[ $(readlink "/proc/$recorder/cwd") == / ]]
	lacks "$(ls -l "/proc/$recorder/fd")" /held
	kill -HUP "$recorder"
	mv test.1.er renamed.er
	mx platform mark still
	mx platform stop
	contains "$(mx display -header renamed.er)" still
	holds "$(mean renamed.er memory.used) > 0"
}

@test "a second start, and a mark or stop with nothing running, are errors" {
	for request in stop 'mark a'; do
		# shellcheck disable=SC2086
		run -1 mx platform $request
		contains "$output" 'no platform recording is running'
	done
	launched mx platform start -o first
	run -1 mx platform start -o second
	contains "$output" "already running as process $recorder, into $(pwd -P)/first.er"
	[[ ! -e second.er ]]
	mx platform stop
	run -1 mx platform stop
	run -1 mx platform start -o first
	contains "$output" 'first.er exists'
	launched mx platform start -O first -c again
	mx platform stop
	contains "$(mx display -header first.er)" again
}

@test "a killed recorder leaves all its readings, and a new start works" {
	launched mx platform start -o killed -i 20ms
	mx platform mark before
	eventually has_lasted killed.er 0.2
	seen=$(duration killed.er)
	kill -KILL "$recorder"
	eventually has_ended "$recorder"
	run -0 mx display -header killed.er
	contains "$output" unfinished
	contains "$output" before
	has_lasted killed.er "$seen"
	holds "$(mean killed.er memory.used) > 0"
	run -1 mx platform mark after
	contains "$output" 'no platform recording is running'
	launched mx platform start -o next
	kill -TERM "$recorder"
	eventually has_ended "$recorder"
	run -0 mx display -header next.er
	lacks "$output" unfinished
}

@test "a recorder that can't write says so at the next request" {
	launched mx platform start -o full -i 10ms
	eventually has_lasted full.er 0.05
	prlimit --pid "$recorder" --fsize=1
	run -1 mx platform mark late
	run -1 mx platform stop
	contains "$output" 'the platform recording ended after'
	contains "$output" 'File too large'
	holds "$(mean full.er memory.used) > 0"
}

@test "a start that fails leaves nothing" {
	run -1 prlimit --fsize=10 mx platform start -o small
	contains "$output" 'File too large'
	[[ ! -e small.er ]]
	run -1 mx platform start -o missing/run
	contains "$output" 'cannot create missing/run.er'
	run -1 mx platform stop
}

@test "wrong command lines are refused" {
	for words in '' begin 'start now' 'start -i 1ms' 'start -i soon' 'start --zip' mark 'mark a b' \
		'stop -o name'; do
		# shellcheck disable=SC2086
		run -2 mx platform $words
		contains "$output" 'mx platform: '
	done
	run -2 mx platform mark ''
	run -2 mx platform stop --zip name
	contains "$output" --zip=FILE
	[[ ! -e test.1.er ]]
}

@test "an ordinary user records, with state that others can't write" {
	become_user
	export HOME=/nonexistent TMPDIR=$OPEN_DIRECTORY
	launched as_user mx platform start -o mine
	state=$(echo mx-*-platform-*)
	[[ $(stat -c %a "$state") == 700 ]]
	as_user mx platform mark here
	as_user mx platform stop --zip
	holds "$(mean mine.er.zip memory.used) > 0"
	chmod 777 "$state"
	run -1 as_user mx platform start
	contains "$output" 'only this user can write'
	mv "$state" real
	chmod 700 real
	ln -s real "$state"
	run -1 as_user mx platform stop
	contains "$output" 'only this user can write'
}

@test "a state directory of another user's is not used" {
	needs_root
	become_user
	export HOME=/nonexistent TMPDIR=$OPEN_DIRECTORY
	mkdir "mx-65534-platform-$(uname -n)"
	run -1 as_user mx platform start
	contains "$output" 'only this user can write'
}

@test "mx collect --platform records beside the profile, under either capture" {
	for capture in auto ptrace; do
		# shellcheck disable=SC2016
		mx collect -q -O both --capture $capture --platform=50ms \
			sh -c 'while [ "$(cut -d " " -f 14 /proc/$$/stat)" -lt 20 ]; do
				i=0; while [ $i -lt 10000 ]; do i=$((i + 1)); done; done'
		run -0 --separate-stderr mx display -platform both.er
		[[ ! $stderr ]]
		holds "$(total both.er) > 0.15"
		holds "$(mean both.er cpu.in_use) * $(duration both.er) > 0.1"
	done
}

@test "--platform is off by default, and takes no abbreviation from --paused" {
	mx collect -q -o plain true
	[[ ! -e plain.er/platform ]]
	[[ $(mx collect -n --pa true 2>&1) == "$(mx collect -n --paused true 2>&1)" ]]
	contains "$(mx collect -n --platform true 2>&1)" 'Platform: every 1 s'
	run -125 mx collect --platform=0 true
	contains "$output" 'from 10ms to 1h'
}

@test "a paused recording has no readings" {
	mx collect -q -o paused --paused --platform=10ms true
	[[ -d paused.er/platform && ! -e paused.er/platform/series ]]
	mx collect -q -o resumed --paused --platform=10ms sh -c 'mx resume && mx pause'
	holds "$(mean resumed.er memory.used) > 0"
}

@test "an hour of 72 busy CPUs takes less than a thirteenth of 25 MB" {
	printf 'machine 72 2\nbusy 3600\n' | "$BUILD/testsuite/tools/synthesize-platform" hour.er
	holds "$(du -sb hour.er | cut -f 1) < 25000000 / 13"
	[[ $(duration hour.er) == 3600.000 ]]
}
