# shellcheck disable=SC2154 # bats's run sets stderr
load ../../helpers
load common

# Two chunks in every stream. The second sample's stack hangs from the first's.
two_chunks() {
	synthesize a.er <<-END
		process 1 app
		thread 1 0 main
		sample 100 1 0 main early
		flush
		raw stacks frame 3 1 1 4112 0
		raw stacks stack 3 2 3
		raw samples sample 1100000000 3 2000000 0 0
		${1-raw log end 2000000000 0 0 1 2}
	END
	samples=a.er/processes/1/threads/1.samples
}

# flip FILE OFFSET
flip() {
	printf '\377' | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# opens STATUS FOLDED MESSAGE: the loss is on standard error and in the header.
opens() {
	run "-$1" --separate-stderr mx display -export folded - a.er
	equal "$output" "$2"
	contains "$stderr" "$3"
	run "-$1" --separate-stderr mx display -header a.er
	contains "$output" "$3"
}

@test "what is not an experiment is an error" {
	refuses 'cannot open the experiment none.er' -functions none.er
	refuses 'not an mx experiment' -functions .
	small_experiment
	truncate -s 100 a.er/experiment.json
	refuses experiment.json -functions a.er
}

@test "an experiment past a limit is refused" {
	seq -f 'event e%g title unit' 32 | synthesize a.er
	refuses 'more kinds of event than the limit of 32' -functions a.er
}

@test "an unfinished experiment is a warning, with a torn tail too" {
	two_chunks ''
	opens 0 'main;early 3000' unfinished
	truncate -s -5 "$samples"
	opens 0 'main;early 1000' 'cut off'
	mkdir a.er/processes/2
	opens 0 'main;early 1000' unfinished
}

@test "stacks that were not yet written keep their weight" {
	two_chunks ''
	truncate -s -5 a.er/processes/1/stacks
	opens 0 $'main;early 1000\n<Truncated-stack>;<Unknown> 2000' 'missing records'
}

@test "a flipped byte costs its chunk, and fails the batch" {
	two_chunks
	flip "$samples" 45
	opens 1 'main;early 2000' 'threads/1.samples are corrupt'
	contains "$output" '1 of 2 samples are missing'
}

@test "damage in a chunk is not stated again when another experiment is opened" {
	two_chunks
	cp -r a.er sound.er
	flip "$samples" 45
	run -1 --separate-stderr mx display -functions -add_exp sound.er -functions a.er
	equal "$(grep -c 'are corrupt' <<<"$stderr")" 1
}

@test "stacks whose callers are gone are truncated" {
	two_chunks
	flip a.er/processes/1/stacks 45
	opens 1 $'<Truncated-stack>;<Unknown> 1000\n<Truncated-stack>;early 2000' 'stacks are corrupt'
}

@test "a finished experiment with a cut or missing file is damaged" {
	two_chunks
	mv a.er whole
	while IFS='~' read -r harm folded message; do
		cp -r whole a.er
		(cd a.er/processes && eval "$harm")
		opens 1 "$folded" "$message"
		rm -r a.er
	done <<-'END'
		truncate -s -5 1/threads/1.samples~main;early 1000~cut off
		rm 1/threads/1.samples~~2 of 2 samples are missing
		rm -r 1~~1 of 1 processes are missing
		rm 1/loadmap~<Unknown>;<Unknown> 3000~missing records
		rm 1/events~main;early 3000~missing records
		echo { >1/process.json~main;early 3000~process.json
		rm 1/events && mkfifo 1/events~main;early 3000~not a regular file
	END
}

@test "lost samples are a warning" {
	two_chunks $'raw log lost 5 12 3\nraw log end 2000000000 0 0 1 2'
	opens 0 'main;early 3000' 'lost 12 samples and 3 other events'
}

@test "cycles, repeated ids, overflow and endless depth are contained" {
	synthesize a.er <<-'END'
		process 1 app
		thread 1 0 main
		sample 1 1 0 down*40000
		raw stacks stack 40001 0 1
		raw stacks stack 40002 18446744073709551615 1
		raw stacks stack 40002 1 1
		raw stacks stack 1152921504606846976 1 1
		raw jitmap scope 1 18446744073709551615 9 0 0
		raw stacks frame 2 2 77 0 1
		raw stacks frame 3 99 0 0 0
		raw stacks stack 4000000000 4000000000 2
		raw samples sample 2 40001 1000000 0 0
		raw samples sample 3 40002 1000000 99999999 0
		raw samples sample 4 4000000000 1000000 0 0
		raw samples sample 5 0 1000000 0 0
		raw samples sample 6 1 9223372036854775807 0 0
		raw samples sample 7 1 1000000 0 9
		raw samples sample 9223372036854775807 1 1000000 0 0
		end 3
	END
	for mode in user expert machine; do
		run -1 --separate-stderr mx display -printmode csv -metrics e.totalcpu -viewmode $mode \
			-functions a.er
		equal "$output" $'e.totalcpu,name\n0.005,<Total>\n0.003,down\n0.002,<Unknown>\n0,<Truncated-stack>'
		contains "$stderr" 'impossible values'
	done
}

@test "data that is there twice is damage" {
	small_experiment
	cp -r a.er b.er
	cat b.er/processes/1/threads/100.samples >>a.er/processes/1/threads/100.samples
	run -1 --separate-stderr mx display -printmode json -functions a.er
	contains "$stderr" 'repeat earlier ones'
	equal "$(jq '.rows[0]."e.totalcpu"' <<<"$output")" 0.127
	cp -r b.er/processes/2 b.er/processes/3
	run -1 --separate-stderr mx display -functions b.er
	contains "$stderr" 'it has 3 processes, but only 2 were recorded'
}

@test "two like charges at one instant are no damage" {
	synthesize a.er <<-'END'
		process 1 app
		thread 1 0 main
		raw samples sample 5000000 0 1000000 0 0
		flush
		raw samples sample 5000000 0 1000000 0 0
		end 10
	END
	selects 2
}

@test "a note says by its topic, or in the first release by its words, that wakeups are missing" {
	local note
	for note in "'in other words' 1" "'which thread woke which was not recorded: that takes root'"; do
		rm -rf a.er
		printf '%s\n' 'event waitlock Lock ns' "raw log note 0 0 0 $note" 'end 1' | synthesize a.er
		refuses 'no wakeups were recorded' -wakeups a.er
	done
	printf '%s\n' 'event waitlock Lock ns' "raw log note 0 0 0 'in other words'" 'end 1' | synthesize b.er
	run -0 mx display -wakeups b.er
}
