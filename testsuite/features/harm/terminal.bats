#!/usr/bin/env bats
# Job control and Ctrl-C, typed at a real shell.

load ../../helpers

terminal() {
	tmux -S "$BATS_TEST_TMPDIR/tmux" -f /dev/null "$@"
}

shows() {
	terminal capture-pane -p -J | grep -q -- "$1"
}

open_shell() {
	compile spin.c
	terminal new-session -d -x 200 -y 50 "PATH='$PATH' PS1='ready> ' exec bash --norc --noprofile" 3>&-
	started "$(terminal display-message -p '#{pid}')"
	eventually shows 'ready>'
}

# stops_and_continues COLLECTOR
stops_and_continues() {
	open_shell
	terminal send-keys "SPUN=spun $1 ./spin 1.5 2>messages" Enter
	local program
	program=$(recorded_pid messages)
	started "$program"
	eventually has_used "$program" 0.1
	terminal send-keys C-z
	eventually shows Stopped
	has_state "$program" T
	terminal send-keys 'fg; echo "status=$?"' Enter
	eventually shows status=0
	within 3 "$(total test.1.er)" "$(spun)"
}

@test "Ctrl-Z stops the job and fg continues it" {
	stops_and_continues 'mx collect'
}

@test "so they do under ptrace" {
	compile deny.c
	stops_and_continues './deny mx collect -p 0.1'
}

# has_recorded FUNCTION
has_recorded() {
	mx display -fsingle "$1" test.1.er &>/dev/null
}

# is_interrupted COLLECTOR
is_interrupted() {
	open_shell
	terminal send-keys "$1 ./spin 60 2>messages" Enter
	local program
	program=$(recorded_pid messages)
	started "$program"
	eventually has_used "$program" 0.2
	eventually has_recorded spin
	terminal send-keys C-c
	eventually grep -q 'mx: next' messages
	terminal send-keys 'echo "status=$?"' Enter
	eventually shows status=130
	has_recorded spin
	holds "$(total test.1.er) >= 0.2"
	contains "$(mx display -header test.1.er)" "signal 2"
}

@test "Ctrl-C ends the program, and the experiment is finished" {
	is_interrupted 'mx collect'
}

@test "so it does under ptrace" {
	compile deny.c
	is_interrupted './deny mx collect -p 0.1'
}

@test "a program that handles Ctrl-C and ignores Ctrl-Z gets one signal and runs on" {
	open_shell
	cat >stubborn <<-'EOF'
		trap 'echo caught >>log' INT
		trap '' TSTP
		touch ready
		until [ -e finish ]; do :; done
	EOF
	terminal send-keys 'mx collect sh stubborn 2>messages; echo "status=$?"' Enter
	started "$(recorded_pid messages)"
	eventually test -e ready
	terminal send-keys C-z C-c
	eventually test -s log
	touch finish
	eventually shows status=0
	[[ $(<log) == caught ]]
}

@test "Ctrl-C at any moment of the start leaves nothing behind that runs" {
	compile spin.c
	for delay in 0.001 0.002 0.004 0.008 0.016 0.032; do
		run -124 timeout --signal=INT --kill-after=20 "$delay" mx collect -q ./spin 60
		run -124 timeout --signal=INT --kill-after=20 "$delay" mx collect -q --capture ptrace -p 0.1 ./spin 60
	done
}

@test "a program that stops itself gives the shell its prompt back" {
	open_shell
	terminal send-keys "mx collect sh -c 'kill -STOP \$\$; exit 5' 2>messages" Enter
	started "$(recorded_pid messages)"
	eventually shows Stopped
	terminal send-keys 'fg; echo "status=$?"' Enter
	eventually shows status=5
}
