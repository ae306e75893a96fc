#!/usr/bin/env bats
# Who owns the files that mx writes, and who can read them.

load ../../helpers
load ../serve/serve
load privacy

FILES=(run.er merged.er run.er.zip page.html report log flames.svg)

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	compile spin.c
}

# write_all [OPTION]: makes the FILES.
# shellcheck disable=SC2016
write_all() {
	install -m 700 "$BATS_FILE_TMPDIR/spin" spin
	# A sample in `mx mark` would add mx's own sources, which may be newer than its build.
	mx collect -q "$@" -o run --platform -a usedsrc -y USR1 \
		sh -c 'mx mark start; kill -USR1 $PPID; ./spin 0.1; true --password=x'
	mx merge -q "$@" -o merged run.er run.er
	mx archive -q "$@" --zip run.er
	mx display html "$@" -o page.html run.er
	mx display -outfile report -header -appendfile log -header -export flamegraph flames.svg \
		"$@" run.er
}

@test "all that mx writes is its owner's alone, and the program keeps its umask" {
	become_user
	umask 000
	write_all
	are_private "${FILES[@]}"
	equal "$(mx collect -q -o umask sh -c umask)" 0000
	needs unzip
	unzip -qd unzipped run.er.zip
	equal "$(find unzipped/run.er -maxdepth 1 -perm /077 \( -type f -o -name run.er \))" ''
	if ((EUID == 0)); then
		run -1 as_user mx display -header run.er
		contains "$output" 'its owner has not shared'
	fi
}

@test "--share opens it as the umask allows" {
	become_user
	write_all --share
	are_shared "${FILES[@]}"
	contains "$(as_user mx display -functions merged.er)" spin
	umask 027
	mx collect -q --share -o group true
	equal "$(stat -c %a group.er group.er/log | xargs)" '750 640'
}

@test "what is added follows the experiment, and --share opens what exists" {
	umask 022
	cp "$BATS_FILE_TMPDIR/spin" .
	mx collect -q -a off --share -o open ./spin 0.1
	mx collect -q -a off -o closed ./spin 0.1
	mx archive -q open.er closed.er
	are_shared open.er
	are_private closed.er
	mx merge -q -o merged open.er
	mx display -export folded stacks -outfile report -header closed.er
	are_private merged.er stacks report
	mx archive -q --share closed.er merged.er
	mx display -share -export folded stacks -outfile report -header closed.er
	are_shared closed.er merged.er stacks report
}

@test "a directory's default ACL opens nothing" {
	needs python3
	# u::rwx,g::r-x,o::r-x
	python3 -c 'import os, struct
os.setxattr(".", "system.posix_acl_default", struct.pack("I" + 3 * "HHi", 2, 1, 7, -1, 4, 5, -1, 32, 5, -1))' ||
		skip "this file system has no ACLs"
	write_all
	are_private "${FILES[@]}"
}

@test "under sudo it is all the caller's, from the start" {
	needs_root
	become_user
	as_sudo write_all
	are_private "${FILES[@]}"
	are_callers "${FILES[@]}"
	as_sudo mx collect -q -o live setpriv --reuid=65534 --regid=65534 --clear-groups \
		sh -c 'mx mark dropped && mx display -header live.er'
	contains "$(as_user mx display -marks live.er)" dropped
	are_callers live.er
}

@test "root's additions to a user's experiment are that user's" {
	needs_root
	become_user
	cp "$BATS_FILE_TMPDIR/spin" .
	as_user mx collect -q -a off -o run ./spin 0.1
	mx archive -q -m spin -p "$PWD" run.er
	compgen -G 'run.er/archive/*'
	are_callers run.er
	are_private run.er
}

@test "the oldest data is dropped without opening the rest" {
	needs_root
	become_user
	# The processes of one round must fit in the limit, so it waits for mx between them.
	# shellcheck disable=SC2016
	as_sudo mx collect -q -L 1M -o run sh -c 'for i in $(seq 30); do env true; env true; mx resume $PPID; done'
	contains "$(mx display -header run.er 2>&1)" dropped
	are_callers run.er
	are_private run.er
}

@test "a platform recording and its packed file are private unless shared" {
	umask 022
	export XDG_STATE_HOME=$PWD
	for option in --quiet --share; do
		mx platform start "$option" -o "./$option"
		mx platform stop "$option" --zip
	done
	are_private ./--quiet.er{,.zip}
	are_shared ./--share.er{,.zip}
}

@test "an upload is private unless the server shares it" {
	needs_client
	umask 022
	small_experiment
	mx archive -q --zip a.er
	mkdir runs
	serve runs
	answers 201 -T a.er.zip "$ROOT/upload?token=$TOKEN&name=closed"
	serve --share runs
	answers 201 -T a.er.zip "$ROOT/upload?token=$TOKEN&name=open"
	are_private runs/closed.er
	are_shared runs/open.er
}

@test "a directory is no name for an experiment" {
	mkdir -p here/runs
	cd here
	for name in . .. ./ / runs/. runs/..; do
		run -2 mx platform start -o "$name"
		contains "$output" 'needs a name for the experiment'
		run -125 mx collect -O "$name" true
		contains "$output" 'expected a name for the experiment'
	done
	equal "$(find .. -name '*.er')" ''
}
