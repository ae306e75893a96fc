#!/usr/bin/env bats
# One program, traced by gprofng and by mx.

load ../../helpers

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	export HOME=$PWD
	command -v gprofng >/dev/null || skip 'needs gprofng'
	compile traced.c -gdwarf-4
	for tool in gprofng mx; do
		"$tool" collect app -o $tool.er -p off -H on -i on ./traced
	done
}

# agree SCRIPT ARGUMENTS...: the tools print the same lines, once sed's SCRIPT has edited them, but
# for frames, ranges of sizes, rules and times.
agree() {
	for tool in gprofng mx; do
		"$tool" display text "${@:2}" "$BATS_FILE_TMPDIR/$tool.er" |
			sed -E 's/ +$//; /^(  |-|$)/d; s/[0-9]+\.[0-9]+/TIME/g' | sed -E "$1" >$tool.txt
	done
	[[ -s mx.txt ]]
	diff -u gprofng.txt mx.txt
}

@test "the heap's reports have gprofng's lines and numbers" {
	agree 's/^(Stack|Process Id) .*/\1/; /^(Bytes at Peak|Current Sort)/d' \
		-sort i.heapleakbytes -leaks -allocs -heap -heapstat
}

@test "so have those of I/O" {
	agree '/^Stack /d' -iostat -limit 1 -iocallstack
	agree '/(<Total>|data)$/!d; s/ +/ /g; s,[^ ]*/data,data,' \
		-metrics e.ioreadbytes:e.ioreadcnt:e.iowritebytes:e.iowritecnt:e.ioothercnt -ioactivity
}
