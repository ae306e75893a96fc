#!/usr/bin/env bats
# A few of each ordeal of testsuite/long/faults.bats, and faults that belong to no one feature.
# shellcheck disable=SC2154 # bats's run sets stderr

load ../../helpers
load ../display/common
load faults

# Has two chunks in most streams.
setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	compile split.c
	mx collect -q -o whole ./split 1 0.6
	rm split
}

copy_experiment() {
	cp -r "$BATS_FILE_TMPDIR/whole.er" a.er
}

@test "the program or mx is killed, launched or attached, with either capture" {
	prepare_workloads
	survives_kills 1 8 0.2
	survives_kills 2 8 0.2 as_user
}

@test "a disk that is full from the start, or runs out of inodes" {
	needs_mount_namespace
	prepare_workloads
	survives_full_disk size=4k perf 0.05
	survives_full_disk nr_inodes=8 ptrace 0.1 as_user
}

@test "cuts and flips change no number without a warning" {
	copy_experiment
	survives_damage 1 "$(matrix 12 25 | tail -n 1)" a.er
}

@test "a stream that has lost whole chunks is damage" {
	copy_experiment
	local kept
	kept=$(grep -abo MXC a.er/processes/1/events | tail -n 1 | cut -d: -f1)
	truncate -s $((kept - 1)) a.er/processes/1/events
	run -1 --separate-stderr mx display -functions a.er
	contains "$stderr" 'bytes of its streams are missing'
	contains "$output" sixty
}

@test "a changed value in a JSON file is damage, unless a program has rewritten the file" {
	copy_experiment
	sed -i 's/"unit": "ns"/"unit": "nr"/' a.er/experiment.json
	refuses 'experiment.json is damaged: its checksum is wrong' -functions a.er
	jq '.comments = ["added"]' "$BATS_FILE_TMPDIR/whole.er/experiment.json" >a.er/experiment.json
	contains "$(mx display -header a.er)" added
	sed 's/$/\r/' "$BATS_FILE_TMPDIR/whole.er/experiment.json" >a.er/experiment.json
	mx display -functions a.er
}

@test "a damaged copy of a program gives no names, and says so" {
	copy_experiment
	perl -pi -e s/sixty/sixtz/g "$(grep -l sixty a.er/archive/*)"
	run --separate-stderr mx display -functions a.er
	lacks "$output" sixtz
	contains "$stderr" 'no intact copy'
}

@test "idle Python threads are never woken, and have no samples" {
	local python
	python=$("$TOP/scripts/find-pythons" | head -n 1)
	[[ $python ]] || skip "no Python 3.8 or later was found"
	run -0 mx collect -q -p hi -o idle "$python" "$BATS_TEST_DIRNAME/idle.py"
	equal "$(printed woken)" 0
	has_time idle.er work '>=0.15' -name short
	absent idle.er rest -name short -mark_select work
}

@test "a program that is rebuilt while it runs keeps the names of what ran" {
	compile steady.c
	mkfifo input
	mx collect -q -o rebuilt ./steady <input >printed 3>&- &
	started $!
	exec 8>input
	eventually test -s printed
	compile steady.c -Dwork=other
	eventually has_used "$(cut -d' ' -f2 printed)" 0.1
	exec 8>&-
	wait $! || (($? == 3))
	run -0 folded rebuilt.er
	contains "$output" ';work'
	lacks "$output" ';other'
}

@test "spaces in paths, decimal commas and a closed standard error change nothing for the recorder" {
	mkdir 'a b' && cd 'a b' && compile spin.c && mv spin 'my spin'
	printf 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n' >source
	localedef -c -i source ./comma 2>/dev/null || true
	SPUN=spun LOCPATH=$PWD LC_ALL='' LC_NUMERIC=comma env --default-signal=PIPE \
		mx collect -p 0.5 -o "$PWD/my run" './my spin' 0.2 2>&1 | head -c 1
	equal "${PIPESTATUS[0]}" 0
	rm 'my spin'
	equal "$(jq .settings.interval_ns 'my run.er/experiment.json')" 500000
	within 10 "$(total 'my run.er/')" "$(spun)"
	contains "$(folded 'my run.er/')" 'main;spin'
}
