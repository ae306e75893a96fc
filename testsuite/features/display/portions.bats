# A command line that selects loads only a portion. Its output must be that of the whole.
# shellcheck disable=SC2154 # bats's run sets stderr
load ../../helpers
load common

setup_file() {
	"$BUILD/testsuite/tools/large" --samples 6000 --threads 6 --stacks 900 --functions 80 \
		--seconds 130 "$BATS_FILE_TMPDIR/service.er"
}

# same_as_whole EXPERIMENT ARGUMENTS...: a script could do anything, so with one all is loaded.
same_as_whole() {
	: >nothing.mx
	mx display "${@:2}" "$1" >portion 2>&1 || echo "status $?" >>portion
	mx display -script nothing.mx "${@:2}" "$1" >whole 2>&1 || echo "status $?" >>whole
	diff -u whole portion || fail "${*:2}"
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
		grep -q '<Total>' portion || fail "$(cat portion)"
	done
	same_as_whole "$service" -time_select 1s-2s -functions -thread_select 3 -time_select 90s-91s -lines \
		-thread_select all -functions
	same_as_whole "$service" -time_select 1s-2s -functions -time_select all -functions
}

@test "late samples, tags and runtimes are in a portion, also of an unfinished experiment" {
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

@test "a slice notices samples that are missing without a trace" {
	mixed_experiment
	truncate -s "$(chunk_at "$samples" 5)" "$samples"
	run -1 mx display -time_select 3s- -functions a.er
	contains "$output" '1 of 8 samples are missing'
	rm "$samples"
	run -1 mx display -thread_select 1 -functions a.er
	contains "$output" '6 of 8 samples are missing'
}
