#!/usr/bin/env bats
# Where sources are sought, and what is said of those that have changed.
# shellcheck disable=SC2154 # bats's run sets stderr

load ../../helpers
load sources

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	record_hot gcc
	mx archive -q -s no run.er
	rm -r src
}

# Puts the experiment in place. Its sources were in $SRC, where each test starts without any.
prepare() {
	SRC=$BATS_FILE_TMPDIR/src
	rm -rf "$SRC"
	mkdir runs
	cp -r "$BATS_FILE_TMPDIR/run.er" runs
}

@test "pathmap, the user's directories, the recorded place, beside the experiment, here" {
	prepare
	local paths=(-source churn -addpath nowhere:added -pathmap "$SRC/" mapped runs/run.er)
	local place places=(mapped added "$SRC" runs .)
	for place in "${places[@]}"; do
		marked "$place/hot.c" "in $place"
	done
	for place in "${places[@]}"; do
		reads "in $place */" "${paths[@]}"
		rm "$place/hot.c"
	done
	warns "cannot find the source file $SRC/hot.c: say where it is with addpath" "${paths[@]}"
}

@test "setpath replaces the path, addpath extends it, and both hold from the start" {
	prepare
	marked hot.c here
	marked one/hot.c first
	marked two/hot.c second
	reads first -source churn -setpath one -addpath two runs/run.er
	reads second -source churn -addpath one -setpath two runs/run.er
	warns 'cannot find' -setpath none -source churn runs/run.er
	# shellcheck disable=SC2016
	reads here -setpath '$expts:.' -source churn runs/run.er
}

@test "the longest end of the recorded path wins, and pathmap takes whole directories" {
	prepare
	marked tree/hot.c namesake
	marked tree/src/hot.c right
	reads right -addpath tree -source churn runs/run.er
	warns 'cannot find' -pathmap "${SRC%c}" tree/sr -source churn runs/run.er
	refuses 'not empty' -pathmap '' tree -functions runs/run.er
}

@test "a relative pathmap applies to the name that the compiler was given" {
	for compiler in $(matrix gcc clang); do
		command -v "$compiler" >/dev/null || skip "needs $compiler"
		mkdir -p "$compiler/a/b"
		cp "$BATS_TEST_DIRNAME"/{hot.c,unused.c,step.h,seldom.h} "$compiler/a/b"
		(cd "$compiler" && "$compiler" -O2 -g -o hot a/b/*.c)
		mx collect -q -O run.er "$compiler/hot"
		mv "$compiler/a/b" moved
		mkdir "$compiler/a/b"
		mv moved "$compiler/a/b/src"
		for from in a/b ./a/b/; do
			reads "$compiler/a/b/src/hot.c" -pathmap "$from" a/b/src -source churn run.er
			(cd "$compiler" && reads a/b/src/hot.c -pathmap "$from" a/b/src -source churn ../run.er)
		done
		(cd "$compiler/a/b" && reads src/hot.c -pathmap . src -source churn ../../../run.er)
		warns 'cannot find' -pathmap "${compiler#?}/a/b" "$compiler/a/b/src" -source churn run.er
	done
}

@test "paths in .mxrc, with a tilde and a space, serve display and archive" {
	prepare
	marked 'my tree/hot.c' settled
	printf 'pathmap "%s" "~/my tree"\r\n' "$SRC" >.mxrc
	reads settled -source churn runs/run.er
	mx archive -q runs/run.er
	rm .mxrc
	reads settled -source churn runs/run.er
}

@test "the archive comes first, and a damaged copy is passed over and mended" {
	prepare
	marked "$SRC/hot.c" original
	mx archive -q runs/run.er
	marked other/hot.c other
	reads original -addpath other -source churn runs/run.er
	echo damage >>"$(echo runs/run.er/archive/source.*.hot.c)"
	warns 'is damaged: its checksum has changed' -source churn runs/run.er
	lacks "$output" damage
	mx archive -q runs/run.er
	rm -r "$SRC"
	reads original -source churn runs/run.er
}

@test "a FIFO, a device, a huge file and a binary one are named and never waited for" {
	prepare
	mkfifo hot.c
	warns 'hot.c is not a regular file' -source churn runs/run.er
	warns 'cannot find' -setpath hot.c -source churn runs/run.er
	ln -sf /dev/zero hot.c
	warns 'hot.c is not a regular file' -source churn runs/run.er
	rm hot.c
	truncate -s 1T hot.c
	warns 'larger than the limit of 64 MiB' -source churn runs/run.er
	truncate -s 100 hot.c
	warns 'hot.c is not text' -source churn runs/run.er
}

@test "without a checksum, a source that is newer than the build draws one warning" {
	prepare
	marked "$SRC/hot.c" edited
	touch "$SRC/hot.c"
	warns 'hot.c is newer than hot, so its lines may not be' -source churn -source main runs/run.er
	contains "$output" edited
	equal "$(grep -c newer <<<"$stderr")" 1
}

@test "a checksum decides whatever the time, and tells namesakes apart" {
	command -v clang >/dev/null || skip "needs clang"
	record_hot clang -gdwarf-5 -gz
	sed -i 's/$/\r/; 1s/^/\xef\xbb\xbf/' src/hot.c
	reads 'step(value)' -source churn run.er
	marked wrong/hot.c namesake
	reads 'step(value)' -addpath wrong -source churn run.er
	lacks "$output" namesake
	marked src/hot.c edited
	warns 'src/hot.c differs from the file that was compiled into hot' -source churn run.er
	run -1 mx archive --trust-newer run.er
	contains "$output" 'not archived: '"$PWD/src/hot.c differs"
}

@test "a relative name is sought in the directory of the run" {
	record_hot gcc -fdebug-prefix-map="$PWD"=.
	mkdir -p far/away
	mv run.er far/away
	cd far/away
	reads 'step(value)' -source churn run.er
}
