# A selection decodes only its own chunks, by every way in, and gives what the whole would.
# shellcheck disable=SC2154 # bats's run sets stderr
load ../../helpers
load common
load ../serve/serve

setup_file() {
	"$BUILD/testsuite/tools/large" --samples 6000 --threads 6 --stacks 900 --functions 80 \
		--seconds 130 "$BATS_FILE_TMPDIR/service.er"
}

# same_as_whole EXPERIMENT ARGUMENTS...: 'header' decodes every chunk first.
same_as_whole() {
	mx display "${@:2}" "$1" >slice 2>&1 || echo "status $?" >>slice
	mx display -outfile /dev/null -header -outfile - "${@:2}" "$1" >whole 2>&1 || echo "status $?" >>whole
	diff -u whole slice || fail "${*:2}"
}

every_report=(-functions -callers-callees -calltree -bottomup -lines -pcs -threads -cpus -seconds
	-samples -processes -experiment_ids -foreach thread functions -foreach 20s threads)

# A chunk for each second of each thread, with late samples, labels and a compiler's subjects.
mixed_experiment() {
	synthesize a.er <<-END
		setting interval_ns 1000000
		process 1 app
		thread 1 0 main
		sample -5 1 0 main before
		flush
		sample 500 2 0 main deep*200 first
		flush
		label db
		sample 1000 4 1 main second
		flush
		label
		sample 2500 8 0 main third
		sample 1999 16 0 main late
		flush
		sample 3500 32 0 main fourth
		thread 2 10 compiler
		subject A.f
		sample 1500 64 1 libjvm.so@compile
		flush
		subject
		sample 3600 128 1 libjvm.so@call interpreted@A.g tier4@A.f+A.h
		raw log mark 1000000000 work
		raw log mark 2000000000 rest
		raw log mark 3000000000 work
		${1-end 3550}
	END
	samples=a.er/processes/1/threads/1.samples
}

# chunk_at FILE N: the offset of its Nth chunk.
chunk_at() {
	LC_ALL=C grep -aboP '\x89MXC' "$1" | cut -d: -f1 | sed -n "$2p"
}

# flip FILE OFFSET
flip() {
	printf '\377' | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

@test "every report of a slice is that of the whole" {
	local service=$BATS_FILE_TMPDIR/service.er selection
	for selection in time_select=20.2s-23.7s time_select=129s- time_select=500s- mark_select=minute-1 \
		mark_select=minute-2 thread_select=2,5 'thread_select=/worker-[13]/' sample_select=7-9,40 \
		'filters=TSTAMP >= 5s && TSTAMP < 9s && THRID != 2' 'filters=Seconds == 3 || 100 < Seconds'; do
		same_as_whole "$service" -limit 40 "-${selection%%=*}" "${selection#*=}" "${every_report[@]}"
		grep -q '<Total>' slice || fail "$(cat slice)"
	done
	same_as_whole "$service" -time_select 1s-2s -functions -thread_select 3 -time_select 90s-91s -lines \
		-thread_select all -functions
	same_as_whole "$service" -time_select 1s-2s -functions -time_select all -functions
}

@test "late samples, tags and runtimes are in a slice, also of an unfinished experiment" {
	local end times
	for end in 'end 3550' ''; do
		rm -rf a.er
		mixed_experiment "$end"
		for times in 0s-1ns 1s-2s 1.999s-2s 3s-; do
			same_as_whole a.er -time_select "$times" "${every_report[@]}" -viewmode expert -calltree
		done
		same_as_whole a.er -mark_select work -functions -foreach mark functions
		same_as_whole a.er -thread_select 2 "${every_report[@]}"
	done
}

@test "the bounds of a filter leave out no sample that it selects" {
	mixed_experiment
	selects 84 -filters 'TSTAMP >= 1s && TSTAMP <= 1999ms'
	selects 64 -filters 'TSTAMP > 1s && TSTAMP < 1999ms'
	selects 84 -filters '1s <= TSTAMP && 1999ms >= TSTAMP'
	selects 64 -filters '1s < TSTAMP && 2s - 1ms > TSTAMP'
	selects 5 -filters 'TSTAMP == 0 || TSTAMP == 1s'
	selects 168 -filters 'Seconds > 1'
	selects 87 -filters 'Seconds <= 1'
	selects 0 -filters 'Seconds < 0 || Seconds > 9223372036854775806'
	selects 171 -filters '!(Seconds == 1)'
	selects 199 -filters 'TSTAMP < 1s || CPUID == 1'
	refuses 'division by zero' -filters '1 / CPUID && Seconds == 1 && TSTAMP < 1.9s' -functions a.er
}

@test "what depends on other samples gets them all" {
	mixed_experiment
	same_as_whole a.er -time_select 0s-1s -stack_select fourth -functions
	same_as_whole a.er -time_select 0s-1s -filters 'LABEL IN LNAME("db")' -functions
	same_as_whole a.er -time_select 0s-1s -fsingle fourth
	same_as_whole a.er -functions -time_select 0s-1s -functions
	same_as_whole a.er -time_select 0s-1s -thread_select 9 -functions
	same_as_whole a.er -time_select 3s- -baseline 'time_select 0s-1s' -functions
}

@test "damage is stated by the slices that it may change, and only the chunks of a slice are read" {
	mixed_experiment
	flip "$samples" $(($(chunk_at "$samples" 2) + 45))
	selects 84 -time_select 1s-2s
	selects 84 -filters 'Seconds == 1'
	selects 192 -thread_select 2
	run -1 mx display -time_select 0s-1s -functions a.er
	contains "$output" 'are corrupt and were skipped'

	# Without its header, a chunk may be of any time.
	flip "$samples" $(($(chunk_at "$samples" 2) + 20))
	run -1 mx display -time_select 3s- -functions a.er
	contains "$output" 'are corrupt and were skipped'
}

# Spoils the chunks of a.er that are not of its second from 1 s. To decode one is to fail.
spoil_other_chunks() {
	cp -r a.er sound.er
	flip "$samples" $(($(chunk_at "$samples" 2) + 45))
	flip "$samples" $(($(chunk_at "$samples" 5) + 45))
}

@test "a script and the prompt decode only the chunks of a slice" {
	mixed_experiment
	spoil_other_chunks
	mx display -header -outfile whole -time_select 1s-2s -functions -calltree sound.er >/dev/null
	printf '%s\n' 'outfile slice' 'time_select 1s-2s' functions calltree 'outfile -' >slice.mx
	mx display -script slice.mx a.er
	diff -u whole slice
	rm slice
	# The keys stay open until the end, since 'script' can hang if its input closes early.
	mkfifo keys
	TERM=dumb INPUTRC=/dev/null SHELL=/bin/sh script -qefc 'exec mx display a.er' /dev/null \
		<keys >screen 2>&1 3>&- &
	started $!
	exec 7>keys
	eventually grep -qF 'mx) ' screen
	cat slice.mx - <<<quit >&7
	wait $!
	exec 7>&-
	diff -u whole slice
	lacks "$(<screen)" damaged

	printf '%s\n' 'time_select all' functions functions >>slice.mx
	run -1 --separate-stderr mx display -script slice.mx a.er
	equal "$(grep -c 'are corrupt and were skipped' <<<"$stderr")" 1
	contains "$stderr" '2 of 8 samples are missing'
}

# A page of a smaller experiment reads all of it, to find the phases.
@test "a page and a server decode only the chunks of a slice" {
	needs_client
	"$BUILD/testsuite/tools/large" --samples 1050000 --threads 2 --stacks 20 --functions 10 --seconds 100 a.er
	cp -r a.er sound.er
	flip a.er/processes/1/threads/1001.samples 45
	run -0 mx display html -o slice.html -time_select 50s-51s a.er
	lacks "$output" damaged
	run -1 mx display html -o first.html -time_select 0s-1s a.er
	contains "$output" 'are corrupt and were skipped'

	serve
	local question whole
	for question in tree tracks weights; do
		answers 200 "$ROOT/api/$question?token=$TOKEN&open=a.er&time=50s-51s"
	done
	get /api/weights open=sound.er | jq -e .sides >/dev/null
	whole=$(get /api/weights open=sound.er time=50s-51s | jq -ce .sides)
	equal "$(jq -ce .sides <<<"$body")" "$whole"
	equal "$(get /api/about open=a.er | jq -c .warnings)" '[]'
	get /api/weights open=a.er >/dev/null
	contains "$(get /api/about open=a.er | jq -c .warnings)" 'are corrupt and were skipped'
}

@test "an experiment opens in a place that can't be written, and is left as it was" {
	become_user
	mixed_experiment
	mkdir place
	mv a.er place
	chmod -R a+rX,a-w place
	local before
	before=$(find place -printf '%p %s %T@\n')
	run -0 as_user mx display -printmode csv -metrics e.totalcpu -functions -time_select 1s-2s -functions place/a.er
	equal "$(grep '<Total>' <<<"$output" | xargs)" '0.255,<Total> 0.084,<Total>'
	mx display -header place/a.er >/dev/null
	equal "$(find place -printf '%p %s %T@\n')" "$before"
	chmod -R u+w place
}

@test "a CPU whose number is past the host's count can be selected" {
	synthesize a.er <<-END
		setting cpus 2
		process 1 app
		thread 1 0 main
		sample 1 1 0 main
		sample 2 2 5 main
		end 3
	END
	selects 2 -cpu_select 5
	refuses 'numbered 0 to 5' -cpu_select 6 -functions a.er
	yields '.rows[0].total' -cpu_list a.er <<<6
}

@test "a slice notices samples that are missing without a trace" {
	mixed_experiment
	truncate -s "$(chunk_at "$samples" 5)" "$samples"
	run -1 mx display -time_select 3s- -functions a.er
	contains "$output" '1 of 8 samples are missing'
	rm "$samples"
	run -1 mx display -thread_select 1 -functions a.er
	contains "$output" '6 of 8 samples are missing'
}

# indexed_experiment: a.er with stored indexes, and listed.er without.
indexed_experiment() {
	synthesize() { "$BUILD/testsuite/tools/synthesize" "$1" --index; }
	mixed_experiment
	[[ -s $samples.index ]]
	cp -r a.er listed.er
	rm listed.er/processes/1/threads/*.index
}

# same_as_listed ARGUMENTS...
same_as_listed() {
	mx display "$@" a.er >a 2>a.errors || echo "status $?" >>a
	mx display "$@" listed.er >listed 2>listed.errors || echo "status $?" >>listed
	cat listed listed.errors | sed s/listed.er/a.er/ | diff -u - <(cat a a.errors)
}

@test "a stored index gives the same reports, and one that is damaged or does not fit is passed over" {
	indexed_experiment
	local reports=(-export folded - -threads -time_select 1s-2s -functions -time_select 3s- -functions)
	same_as_listed "${reports[@]}"
	cp "$samples.index" sound
	flip "$samples.index" 45
	same_as_listed "${reports[@]}"
	cp a.er/processes/1/threads/2.samples.index "$samples.index"
	same_as_listed "${reports[@]}"
	cp sound "$samples.index"
	truncate -s "$(chunk_at "$samples" 5)" {a,listed}.er/processes/1/threads/1.samples
	same_as_listed "${reports[@]}"
	run -1 mx display -functions a.er
}

@test "the index of another stream of the same size is passed over" {
	"$BUILD/testsuite/tools/synthesize" a.er --index <<-END
		process 1 app
		thread 1 0 one
		sample 1000 10 0 main
		thread 2 0 two
		sample 2000 10 0 main
		end 3000
	END
	local threads=a.er/processes/1/threads
	equal "$(stat -c %s $threads/1.samples)" "$(stat -c %s $threads/2.samples)"
	cp $threads/{2,1}.samples.index
	equal "$(total a.er -time_select 1s-2s)" 0.01
}

@test "damage behind a stored index loses only its own chunk, and is stated" {
	"$BUILD/testsuite/tools/synthesize" a.er --index <<-END
		process 1 app
		thread 1 0 main
		$(for at in {1..200}; do printf 'sample %s 1 0 main\nflush\n' "$at"; done)
		end 300
	END
	local samples=a.er/processes/1/threads/1.samples
	flip $samples $(($(chunk_at $samples 150) + 13))
	cp -r a.er listed.er
	rm listed.er/processes/1/threads/*.index
	run -0 mx display -time_select 0s-0.1s -functions a.er
	same_as_listed -export folded -
	run -1 mx display -export folded - a.er
	contains "$output" 'are corrupt and were skipped'
	contains "$output" '1 of 200 samples are missing'
}

@test "with a stored index, a slice does not even read the headers of other chunks" {
	"$BUILD/testsuite/tools/large" --samples 1050000 --threads 2 --stacks 20 --functions 10 --seconds 100 a.er
	local samples=a.er/processes/1/threads/1001.samples
	flip $samples $(($(chunk_at $samples 5) + 13))
	run -0 mx display -time_select 50s-51s -functions a.er
	rm a.er/processes/1/threads/*.index
	run -1 mx display -time_select 50s-51s -functions a.er
}
