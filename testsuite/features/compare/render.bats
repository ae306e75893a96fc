#!/usr/bin/env bats
# HTML and colour.
load ../../helpers
load ../display/common
load pair

# on_terminal ARGUMENTS...: what mx display prints there, with ESC as E.
on_terminal() {
	MX_PAGER=cat PAGER=cat SHELL=/bin/sh script -qec "mx display $*" /dev/null </dev/null | tr '\033' E
}

@test "reports make one page, also when they are appended, and names stay text" {
	printf '%s\n' 'process 1 app' 'thread 1 0 app' "sample 1 5 0 main '<script>&\\033\\377'" 'end 9' |
		synthesize a.er
	mx display -printmode html -outfile page -functions -calltree -fsingle main -header a.er
	mx display -printmode html -appendfile page -foreach second threads a.er
	equal "$(grep -c DOCTYPE page)" 1
	equal "$(grep -c '<table>' page)" "$(grep -c '</table>' page)"
	contains "$(<page)" '<td>&lt;script&gt;&amp;\x1b\xff</td>'
	contains "$(<page)" '<h1>0s-1s</h1>'
	lacks "$(<page)" '<script'
	# With its optional tags the page is also XML.
	sed -E '1d; s/<(br|meta[^>]*)>/<\1\/>/g; $a </body></html>' page |
		python3 -c 'import sys, xml.dom.minidom as dom; dom.parse(sys.stdin)'
}

@test "a page shows sides and marks" {
	pair
	run -0 mx display -printmode html -compare delta -metrics e.totalcpu -functions a.er b.er
	contains "$output" '<th scope="col" class="number">b.er<br>Excl. Total CPU (delta)</th>'
	contains "$output" '<tr><td class="number">1.000</td><td class="number grown">+0.250*</td><td>parse</td></tr>'
}

@test "colour is for terminals that want it, and changes no layout" {
	pair
	local report=(-compare delta -functions a.er b.er) coloured
	unset NO_COLOR
	export TERM=xterm
	coloured=$(on_terminal "${report[@]}")
	contains "$coloured" 'E[1mFunctions sorted'
	contains "$coloured" 'E[31m+0.250*'
	contains "$coloured" 'E[32m-0.100*'
	diff <(sed -E 's/E\[[0-9]+m|\r//g' <<<"$coloured") <(mx display "${report[@]}")
	lacks "$(NO_COLOR=1 on_terminal "${report[@]}")" 'E['
	lacks "$(TERM=dumb on_terminal "${report[@]}")" 'E['
	lacks "$(on_terminal -printmode csv "${report[@]}")" 'E['
	on_terminal -outfile file "${report[@]}"
	lacks "$(<file)" $'\033'
}
