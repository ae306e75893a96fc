#!/usr/bin/env bats
# The options of mx collect.

load ../../helpers

# refuses MESSAGE ARGUMENTS...
refuses() {
	run -125 mx collect "${@:2}"
	contains "$output" "$1"
	[[ ! -e ran && ! -e test.1.er ]]
}

setting() {
	jq ".settings.$2" "$1/experiment.json"
}

# send SIGNAL: in a recorded bash, returns once mx has acted on it, which it does before it takes another.
send() {
	local signal
	for signal in "$1" WINCH; do
		kill "-$signal" "$PPID"
		while grep -q '^ShdPnd:.*[1-9a-f]' "/proc/$PPID/status"; do
			sleep 0.01
		done
	done
}

@test "a bad option is named, and nothing runs" {
	refuses "invalid option" -Z touch ran
	refuses "no program" -q
	refuses "not both" -P 1 touch ran
	refuses "-p 'fast'" -p fast touch ran
	refuses "-p '0,5'" -p 0,5 touch ran
	refuses "from 50u to 10s" -p 1u touch ran
	refuses "-t 'soon'" -t soon touch ran
	refuses "must end after" -t 3-2 touch ran
	refuses "-F 'maybe'" -F maybe touch ran
	refuses "regular expression" -F '=(' touch ran
	refuses "-a 'some'" -a some touch ran
	refuses "-S '0'" -S 0 touch ran
	refuses "expected a signal" -y NOPE touch ran
	refuses "cannot use that signal" -l KILL touch ran
	refuses "only ,r" -y USR1,x touch ran
	refuses "different signals" -y USR1 -l sigusr1 touch ran
	refuses "expected a process id" -P one
	refuses "cannot create no/such.er" -o no/such touch ran
	refuses '\x1b[2J' -p $'\e[2J' touch ran
}

@test "options after the program are the program's" {
	run -0 mx collect app -q echo -o -n -- x
	[[ $output == "-o -n -- x" ]]
	run -0 mx collect -q -- echo app
	[[ $output == app ]]
}

@test "default names count up" {
	mx collect -q true
	mkdir test.7.er
	mx collect -q true
	[[ -f test.1.er/experiment.json && -f test.8.er/experiment.json ]]
}

@test "a name gets its suffix, pid, host and rank" {
	# shellcheck disable=SC2016
	run -0 env OMPI_COMM_WORLD_RANK=5 mx collect -q -o 'a b.%p.%h.%r.100%' sh -c 'echo $$'
	[[ -d "a b.$output.$(uname -n).5.100%.er" ]]
	mx collect -q -o slash.er/ true
	[[ -f slash.er/experiment.json ]]
}

@test "-o keeps what exists, and -O replaces only an experiment" {
	mx collect -q -o old -C first true
	refuses "-O replaces it" -o old touch ran
	mkdir work.er
	touch work.er/thesis
	refuses "not an experiment" -O work touch ran
	[[ -e work.er/thesis ]]
	run -127 mx collect -O old no-such-program
	grep -q first old.er/experiment.json
	mx collect -q -O old -C second -C third true
	run -0 mx display -header old.er
	contains "$output" second
	contains "$output" third
	lacks "$output" first
	[[ $(echo ./*) == "./old.er ./work.er" ]]
}

@test "-p takes gprofng's words and times" {
	for case in off=0 lo=100000000 on=10000000 HI=1000000 0.5=500000 5m=5000000 250u=250000; do
		mx collect -q -O p -p "${case%=*}" true
		[[ $(setting p.er interval_ns) == "${case#*=}" ]]
	done
}

@test "-n shows the settings and runs nothing" {
	run -0 mx collect -n -p on -t 2-1m touch ran
	contains "$output" "would record touch ran into test.1.er"
	contains "$output" "every 10 ms"
	contains "$output" "stops after: 60 s"
	[[ ! -e ran && ! -e test.1.er ]]
}

@test "-t records a window, and the program runs on" {
	local start end
	compile diary.c
	run -4 mx collect -q -p 0.5 -t 0.2-0.6 -o window ./diary 1 4
	echo "$output" >truth
	read -r start end < <(window_of window.er)
	holds "$start >= 0.2 && $end >= 0.6 && $(used_by window.er "$end") < 0.99"
	near "$(total window.er)" "$(used_by window.er "$end") - $(used_by window.er "$start")" 0.01
	[[ $(total window.er -time_select 0s-0.19s) == 0 ]]
	has_share window.er spin '>=100'
}

# of_spins EXPERIMENT [DISPLAY ARGUMENTS...]: the time of all processes but the shell's.
of_spins() {
	mx display -printmode json "${@:2}" -processes "$1" |
		jq '[.rows[] | select(.name | test("^(spin|a-program)"))["e.totalcpu"]] | add // 0'
}

@test "-F chooses the descendants" {
	compile spin.c
	cp spin a-program-with-a-long-name
	local job='export SPUN=spun; ./spin 0.07; ./a-program-with-a-long-name 0.14; true'
	mx collect -q -o all sh -c "$job"
	mx collect -q -o none -F off sh -c "$job"
	mx collect -q -o short -F =^spin$ sh -c "$job"
	mx collect -q -o long -F =long-name sh -c "$job"
	near "$(of_spins all.er)" "$(spun 1) + $(spun 2)" 0.03
	near "$(of_spins none.er)" 0 0
	near "$(of_spins short.er)" "$(spun 5)" 0.03
	near "$(of_spins long.er)" "$(spun 8)" 0.03
	# Nor does the shell get the time of those that are left out.
	holds "$(total none.er) < 0.14 && $(total short.er) - $(of_spins short.er) < 0.14"
}

@test "-F off still records threads and exec" {
	compile split.c
	run -0 mx collect -q -p 0.5 -o threads -F off env ./split 2 0.2
	within 3 "$(total threads.er)" "$(printed cpu)"
	has_share threads.er sixty 60
}

@test "-y pauses and resumes" {
	compile spin.c
	local job
	job="$(declare -f send); export SPUN=spun; ./spin 0.06; send USR1; ./spin 0.24; send USR1; ./spin 0.12; true"
	mx collect -q -o paused -F =spin -y USR1 bash -c "$job"
	mx collect -q -o resumed -F =spin -y sigusr1,r bash -c "$job"
	near "$(of_spins paused.er)" "$(spun 2)" 0.03
	near "$(of_spins resumed.er)" "$(spun 4) + $(spun 6)" 0.03
}

@test "-l drops a mark, which starts a new sample period" {
	compile spin.c
	SPUN=spun mx collect -q -o marked -F =spin -S off -l USR2 \
		bash -c "$(declare -f send); ./spin 0.1; send USR2; ./spin 0.2; true"
	near "$(of_spins marked.er -sample_select 1)" "$(spun 1)" 0.03
	near "$(of_spins marked.er -sample_select 2)" "$(spun 2)" 0.03
}

@test "-S sets the sample period" {
	compile spin.c
	mx collect -q -o periods -S 0.1 ./spin 0.5
	local periods end
	periods=$(mx display -printmode json -samples periods.er | jq '[.rows[].sample] | max')
	read -r _ end < <(window_of periods.er)
	# The default would give one a second, and a period that mx is late for is longer.
	holds "$periods > $end + 1 && $periods <= $end / 0.1 + 1"
}

@test "-J and -j JAVA are refused where they would do nothing" {
	refuses "need java, a .jar or a .class" -J -Xint touch ran
	refuses "runs already" -J -Xint -P 1
	refuses "-J '-Da=\"b'" -J '-Da="b' java Main
}
