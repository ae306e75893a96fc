#!/usr/bin/env bats
# The program runs as it would without mx, under either capture.

load ../../helpers

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	compile ordeals.cc -ldl -Wl,-z,now
}

survives() {
	run -0 mx collect -q -p 0.25 -o "$1" "$BATS_FILE_TMPDIR/ordeals" "$1"
	[[ ${lines[0]} == ok ]]
	holds "$(total "$1.er") > 0.2"
	become_user
	cp "$BATS_FILE_TMPDIR/ordeals" .
	run -0 confined mx collect -q -p 0.25 -o "$1" ./ordeals "$1"
	[[ ${lines[0]} == ok ]]
	holds "$(total "$1.er") > 0.2"
}

@test "poll, epoll_wait and nanosleep are not interrupted" {
	survives waits
}

@test "a large process forks again and again" {
	survives forks
}

@test "dlopen, throw and backtrace in a loop" {
	survives unwinds
}

@test "a handler spins on a tiny stack" {
	survives tiny_stack
}

@test "its own SIGPROF, SIGCHLD and SIGSEGV arrive, and no others" {
	survives signals
}

@test "it inherits the same descriptors, environment, limits and signal settings" {
	local show='ls /proc/self/fd; env | grep -Ev "^(_|SHLVL)="; ulimit -aS; grep -E "^Sig(Blk|Ign)" /proc/self/status'
	ulimit -Sn 500
	trap '' USR2
	[[ $(mx collect -q bash -c "$show") == "$(bash -c "$show")" ]]
	compile deny.c
	[[ $(./deny mx collect -q bash -c "$show") == "$(bash -c "$show")" ]]
}

@test "it has the standard streams to itself" {
	run -0 --separate-stderr mx collect cat <<<"through"
	[[ $output == through ]]
	# shellcheck disable=SC2154
	contains "$stderr" "mx display -limit 20 -functions test.1.er"
	run -0 mx collect -q true
	[[ $output == "" ]]
	# The reader sees the end of the output while the program still waits for it.
	mx collect -q sh -c 'exec >&-; until [ -e seen ]; do sleep 0.01; done' | { cat && touch seen; }
}

@test "its status passes on even if mx inherits an ignored SIGCHLD or closed streams" {
	run -3 env --ignore-signal=CHLD mx collect -q sh -c 'exit 3'
	run -3 bash -c 'mx collect sh -c "exit 3" <&- >&- 2>&-'
}

@test "a signal sent to mx reaches the program" {
	mx collect sh -c 'trap "exit 9" TERM; touch ready; while :; do sleep 0.01; done' 2>messages &
	local recorder=$! status=0
	started "$(recorded_pid messages)"
	eventually test -e ready
	kill -TERM "$recorder"
	wait "$recorder" || status=$?
	((status == 9))
}

@test "a program that is stopped and continued from outside does not leave mx stopped" {
	compile spin.c
	SPUN=spun mx collect ./spin 0.5 2>messages &
	local recorder=$! program
	program=$(recorded_pid messages)
	started "$recorder" "$program"
	kill -STOP "$program"
	eventually has_state "$program" T
	kill -CONT "$program"
	wait "$recorder"
	within 5 "$(total test.1.er)" "$(spun)"
}

@test "a signal sent to the whole process group arrives once" {
	cat >count <<-'EOF'
		$SIG{TERM} = sub { $count++ };
		open my $ready, '>', 'ready';
		select undef, undef, undef, 0.01 until $count;
		select undef, undef, undef, 0.01 for 1 .. 40;
		exit $count;
	EOF
	setsid mx collect perl count 2>messages &
	local recorder=$! status=0
	started "$(recorded_pid messages)"
	eventually test -e ready
	sleep 0.2
	kill -TERM -- "-$recorder"
	wait "$recorder" || status=$?
	((status == 1))
}

@test "a descriptor that the program closes is closed" {
	mx collect -q sh -c 'exec 5>&-; until [ -e seen ]; do sleep 0.01; done' 5>&1 >/dev/null |
		{ cat && touch seen; }
	[[ -e seen ]]
}
