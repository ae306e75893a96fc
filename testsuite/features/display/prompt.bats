load ../../helpers
load common

# Runs the prompt on a pseudo-terminal, whose output gathers in the file "screen".
start_prompt() {
	rm -f keys screen
	mkfifo keys
	TERM=dumb INPUTRC=/dev/null SHELL=/bin/sh script -qefc 'exec mx display a.er' /dev/null \
		<keys >screen 2>&1 3>&- &
	terminal=$!
	exec 7>keys
	seen=0
	expect 'mx) '
}

teardown() {
	[[ -z ${terminal:-} ]] || kill "$terminal" 2>/dev/null || true
}

# expect PATTERN: waits for it to appear after what was last typed.
expect() {
	for _ in {1..400}; do
		[[ $(tail -c "+$((seen + 1))" screen) != *$1* ]] || return 0
		sleep 0.05
	done
	fail "'$1' did not appear in: $(tail -c 2000 screen)"
}

# answers KEYS PATTERN
answers() {
	seen=$(wc -c <screen)
	printf '%b' "$1" >&7
	expect "$2"
}

finish() {
	printf '%b' "$1" >&7
	wait "$terminal"
	terminal=
	exec 7>&-
}

@test "Tab completes commands and functions, and history outlives the session" {
	small_experiment
	start_prompt
	answers 'fsi\tmemc\t\n' '/synthetic/libc.so.6*mx) '
	answers 'filters LEAF IN FNAME("sp\t)\noverview\n' 'Total CPU Time: 0.071*mx) '
	finish 'quit\n'
	start_prompt
	answers '\020\020\020\020\n' '/synthetic/libc.so.6*mx) '
	finish '\004'
}

@test "Ctrl-C ends the running command or the typed line, and not the session" {
	small_experiment
	start_prompt
	answers 'foreach 5us foreach 1ns functions\n' '===='
	answers '\003' 'interrupted*mx) '
	answers 'half typed' 'half typed'
	answers '\003' 'mx) '
	answers '\022fore' 'search*foreach'
	answers '\003' 'mx) '
	answers 'overview\n' 'Total CPU Time: 0.127*mx) '
	finish 'quit\n'
}

@test "a failed open loses nothing, and a failed selection outlasts a good one" {
	small_experiment
	start_prompt
	answers 'thread_select 1\nopen_exp none.er\n' 'none.er*\^*mx) '
	answers 'add_exp none.er\n' 'none.er*\^*mx) '
	answers 'functions\n' '0.015 100.00*mx) '
	answers 'stack_select (\n' '\^*mx) '
	answers 'add_exp a.er\nfunctions\n' "the last 'stack_select' failed*mx) "
	finish 'quit\n'
}

@test "no report is printed after a selection has failed" {
	small_experiment
	start_prompt
	answers 'filters FOO\n' 'unknown token*mx) '
	answers 'functions\n' "the last 'filters' failed*mx) "
	answers 'filters all\nfunctions\n' '0.127 100.00*mx) '
	finish 'quit\n'
}
