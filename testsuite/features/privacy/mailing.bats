#!/usr/bin/env bats
# What the files that are written for others give away.
# shellcheck disable=SC2154 # run sets stderr

load ../../helpers
load ../code/code
load privacy

@test "pages and exports have arguments only if asked" {
	needs python3
	compile spin.c
	mx collect -q -o run sh -c "./spin 0.1; /bin/true --password=$SECRET"
	mx display html -o page.html run.er
	run -0 unpacked page.html
	contains "$output" '"command":"sh ..."'
	lacks "$output" "$SECRET"
	for format in folded flamegraph pprof speedscope firefox; do
		mx display -export $format out run.er
		[[ -s out ]]
		run -1 zgrep -aq "$SECRET" out
	done
	mx display html --arguments -o page.html run.er
	contains "$(unpacked page.html)" "$SECRET"
	contains "$(mx display -export firefox - -arguments run.er)" "$SECRET"
}

@test "a packed experiment has children's arguments only if asked" {
	needs unzip
	cat >job <<-END
		/bin/sh -c 'until grep -rqs "password[=]" run.er/processes; do sleep 0.1; done' --password=$SECRET
		:
	END
	mx collect -q -o run sh job
	mx archive -q -s no --zip run.er
	mx archive -q -s no --zip=all.zip --arguments run.er
	run -1 grep -c "$SECRET" <(unzip -p run.er.zip)
	grep -q "$SECRET" <(unzip -p all.zip)
	equal "$(mx display -processes run.er.zip)" "$(mx display -processes run.er)"
	contains "$(mx display -header run.er.zip)" 'sh job'
}

@test "nor those of a process that mx attached to" {
	needs unzip
	mkfifo never
	sh -c ': >ready; read -r _ <>never' sh "--password=$SECRET" 3>&- &
	started $!
	eventually test -e ready
	mx collect -q -t 0.1 -o run -P $!
	mx archive -q -s no --zip run.er
	mx archive -q -s no --zip=all.zip --arguments run.er
	run -1 grep -c "$SECRET" <(unzip -p run.er.zip)
	contains "$(mx display -header run.er.zip)" 'sh ...'
	contains "$(mx display -header all.zip)" "$SECRET"
}

@test "a page, a packed file and a merge say which sources they hold" {
	make_secret "$PWD/src/private.py"
	record_claim run "$PWD/src/private.py"
	for command in 'display html -o page.html' 'merge -o merged' 'archive --zip'; do
		# shellcheck disable=SC2086
		run -0 --separate-stderr mx $command run.er
		contains "$stderr" 'holds the text of'
		contains "$stderr" "mx:   $PWD/src/private.py"
	done
	run -0 --separate-stderr mx display html -o page.html -filters False run.er
	lacks "$stderr" private.py
	run -0 unpacked page.html
	contains "$output" '"command":'
	lacks "$output" "$SECRET"
}

@test "sources are listed by directory, and those of a zip file are counted" {
	needs zip
	mkdir -p src lib
	touch -d '1 hour ago' src/{a,b}.py lib/{c,d}.py
	zip -qrm library.zip lib
	local id=0 file
	{
		printf '%s\n' 'process 1 python3' 'thread 1 0 main' 'raw jitmap code 0 1 6 0 0 ""'
		for file in "$PWD"/src/{b,a}.py /gone/lib/{c,d}.py; do
			id=$((id + 1))
			echo "raw jitmap method $id 2 '' f 1 $file"
			echo "raw jitmap scope $id 0 $id 0 1"
			chain "$id" 1 "2 1 0 $id"
		done
		echo 'end 10'
	} | synthesize a.er
	run -0 --separate-stderr mx archive --trust-newer -p library.zip --zip a.er
	contains "$stderr" "mx:   $PWD/src/a.py, b.py"
	contains "$stderr" "mx:   $PWD/library.zip: 2 files"
}
