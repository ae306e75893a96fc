#!/usr/bin/env bats
# What all formats have in common.

load ../../helpers
load ../display/common

FORMATS=(folded flamegraph pprof speedscope firefox)

@test "an export that fails leaves the old file and nothing else" {
	{
		printf '%s\n' 'process 1 app' 'thread 1 0 main'
		seq -f 'sample 1 1 0 main function_%.0f' 400
		echo 'end 5'
	} | synthesize a.er
	mkdir out
	echo old >out/file
	for format in "${FORMATS[@]}"; do
		run -1 bash -c "trap '' XFSZ; ulimit -f 1; mx display -export $format out/file a.er"
		contains "$output" 'cannot write out/file: File too large'
	done
	refuses 'the selection has no Total CPU Time' -filters False -export speedscope out/file a.er
	refuses 'the selection has no Total CPU Time' -filters False -export firefox out/file a.er
	refuses 'cannot write out: Is a directory' -export pprof out a.er
	refuses 'cannot write none/file: No such file' -export pprof none/file a.er
	equal "$(ls -A out) $(<out/file)" 'file old'
}

@test "links, permissions and pipes are kept" {
	small_experiment
	mkdir out
	echo old >out/private
	chmod 600 out/private
	ln -s private out/link
	ln -s new out/dangling
	mx display -export folded out/link -export folded out/dangling -export folded - a.er >expected
	[[ -L out/link && -L out/dangling ]]
	equal "$(stat -c %a out/private)" 600
	cmp expected out/private
	cmp expected out/new
	mx display -export folded /dev/stdout a.er | cmp expected
	mkfifo out/pipe
	mx display -export folded out/pipe a.er &
	cmp expected out/pipe
	wait $!
	ln -s /dev/stdout out/standard
	{ mx display -export folded out/standard a.er >&4 && cmp expected /dev/fd/4; } 4>out/opened
}

@test "a file that can't be renamed over, or has another name or owner, is overwritten" {
	become_user
	small_experiment
	folded a.er >expected
	mkdir closed sticky
	for file in closed/file sticky/file linked theirs; do
		seq 1000 >$file
		chmod 666 $file
	done
	ln linked twin
	chmod 555 closed
	chmod 1777 sticky
	run -1 as_user mx display -filters False -export speedscope closed/file a.er
	seq 1000 | cmp closed/file
	for file in closed/file sticky/file linked theirs; do
		HOME=$PWD as_user mx display -export folded $file a.er
		cmp expected $file
		[[ -O $file ]]
	done
	chmod 755 closed
	cmp expected twin
	equal "$(find . -name '.mx-*')" ''
}

@test "pprof is not written to a terminal" {
	small_experiment
	for file in - /dev/tty; do
		run -1 script -qec "mx display -export pprof $file a.er" /dev/null </dev/null
		contains "$output" 'pprof is binary and is not written to a terminal'
	done
	mx display -export pprof - a.er | gzip --test
}

@test "a unique prefix names a format" {
	small_experiment
	shows -export FO - a.er < <(folded a.er)
	shows -export fl - a.er < <(mx display -export flamegraph - a.er)
	refuses 'folded, flamegraph, pprof, speedscope, firefox' -export svg - a.er
	refuses "'f' is not one of" -export f - a.er
	refuses 'a flamegraph file holds one selection' -foreach thread 'export flamegraph -' a.er
}

@test "an export holds nothing from outside its selection" {
	small_experiment
	for format in "${FORMATS[@]}"; do
		mx display -export "$format" all -thread_select /worker-2/ -export "$format" part a.er
		zgrep -aq outer all
		zgrep -aq memcpy part
		run -1 zgrep -aq outer part
	done
}

@test "hostile names stay text" {
	synthesize a.er <<-'END'
		process 1 app
		thread 1 0 'a)\n\033[2J"'
		sample 1 4 0 '</title><script>alert("x&")</script>]]>' 'имя\n\033[31m\377\357\277\277'
		end 3
	END
	local name='имя\x0a\x1b[31m\xff'
	mx display -export speedscope speedscope -export firefox firefox -export flamegraph svg a.er
	equal "$(cat speedscope firefox svg | LC_ALL=C grep -c $'[\a\e\377]')" 0
	contains "$(jq -r '.shared.frames[1].name' speedscope)" "$name"
	contains "$(jq -r '.shared.stringArray[]' firefox)" "$name"
	equal "$(jq -r '.threads[0].name' firefox)" 'a)\x0a\x1b[2J"'
	equal "$(grep -c '<script' svg)" 1
}

@test "under compare, folded has a weight for each side and the formats without sides refuse" {
	small_experiment
	synthesize b.er <<-'END'
		process 7 app
		thread 7 0 main
		sample 100 3 0 main outer spin
		sample 200 5 0 main libnew.so@new
		end 300
	END
	run -0 mx display -compare on -export folded - a.er b.er
	contains "$output" 'main;outer;spin 1000 3000'
	contains "$output" 'main;outer 8000 0'
	contains "$output" 'main;new 0 5000'
	for format in pprof speedscope firefox; do
		refuses "a $format file can't hold a comparison" -compare on -export $format out a.er b.er
	done
	refuses 'compares 2 sides, and there are 3' -compare on -export flamegraph out a.er b.er a.er
	[[ ! -e out ]]
}
