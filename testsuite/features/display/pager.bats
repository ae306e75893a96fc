# shellcheck disable=SC2030,SC2031 # each test sets its own PAGER
load ../../helpers
load common

# on_terminal ROWS COMMAND: runs it, and leaves what the terminal showed in the file "screen".
on_terminal() {
	TERM=xterm SHELL=/bin/sh NO_COLOR=1 script -qefc "stty rows $1 cols 80; $2" /dev/null <"${KEYS:-/dev/null}" >raw
	tr -d '\r' <raw >screen
}

@test "only output that overflows a terminal is paged" {
	small_experiment
	export PAGER='cat | cat >>paged'
	mx display -functions a.er >expected
	height=$(wc -l <expected)
	on_terminal "$((height + 1))" 'mx display -functions a.er'
	cmp screen expected
	on_terminal 5 'mx display -functions a.er | cat; mx display -outfile file -functions a.er'
	cmp screen expected
	on_terminal 5 'TERM=dumb mx display -functions a.er'
	on_terminal 5 'PAGER= mx display -functions a.er'
	[[ ! -e paged ]]
	on_terminal "$height" 'mx display -functions a.er'
	cmp paged expected
	[[ ! -s screen ]]
}

@test "less is the default, a foreach is paged once, and a missing pager loses nothing" {
	small_experiment
	unset PAGER LESS
	# shellcheck disable=SC2016
	printf '#!/bin/sh\necho "$LESS" >>calls; cat\n' >less
	chmod +x less
	PATH=$PWD:$PATH on_terminal 5 'mx display -foreach second functions a.er'
	equal "$(<calls)" '-X -R'
	mx display -foreach second functions a.er | cmp - screen
	PAGER=no-such-pager on_terminal 5 'mx display -functions a.er'
	contains "$(<screen)" "cannot run the PAGER 'no-such-pager'"
	contains "$(<screen)" "$(mx display -functions a.er)"
}

@test "quitting the pager ends what is only shown, and nothing else" {
	small_experiment
	export PAGER='head -n 1'
	on_terminal 5 'mx display -foreach 5us "foreach 1ns functions" -version a.er'
	equal "$(<screen)" $'==== 0s-0.000005s / 0s-0.000000001s\n'"$(mx --version)"
	printf 'calltree\nappendfile kept\nversion\noutfile -\n' >steps
	on_terminal 5 'mx display -foreach 2ms "script steps" a.er'
	equal "$(grep -c '^mx' kept)" 1601
}

@test "Ctrl-C in the pager leaves mx waiting for it" {
	small_experiment
	mkfifo keys
	exec 7<>keys
	# Reading more than a pipe holds shows that mx has finished starting it.
	cat >pager <<-'END'
		#!/bin/sh
		trap 'pressed=1' INT
		head -c 100000 >/dev/null
		printf '\003' >keys
		until [ "$pressed" ]; do sleep 0.02; done
		cat >/dev/null
		echo closed
	END
	chmod +x pager
	KEYS=keys PAGER=./pager on_terminal 5 'exec mx display -foreach 2ms calltree -version a.er'
	contains "$(<screen)" $'closed\n'"$(mx --version)"
}
