#!/usr/bin/env bats
# Each check of helpers.bash fails when its subject is wrong.

load ../../helpers
load ../display/common

# Of 1,000 samples of 1 ms, sixty has 600 and thirty 400. The workload split.c has a ten too.
setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	{
		echo 'process 100 app'
		echo 'thread 100 0 main'
		run_of 0 600 main sixty
		run_of 600 1000 main thirty
		echo 'end 1000'
	} | synthesize a.er
	# Two samples have nearly all of its time that was seen.
	{
		echo 'process 100 app'
		echo 'thread 100 0 main'
		run_of 0 100 main thirty
		printf 'sample %s\n' '600 450 0 main sixty' '1100 450 0 main sixty' '2100 1000 -1 unsampled'
		echo 'end 2200'
	} | synthesize uneven.er
}

setup() {
	cd "$BATS_FILE_TMPDIR" || return
}

# rejects MESSAGE COMMAND...
rejects() {
	run ! "${@:2}"
	contains "$output" "$1"
}

@test "a condition must be true, and have all its numbers" {
	holds '-1 < 2e-1 && sqrt(2 ^ 4) == 04 && !(1 - -1 != 2)'
	rejects false holds '2 < 1'
	for broken in '' ' < 5' 'null < 5' ' + 1 < 5' ' - 1 < 5' '1 +  + 1 < 5' $'1\n2 < 50' 'nan <= 1'; do
		rejects 'a number is missing' holds "$broken"
	done
	rejects 'by zero' holds '0 / 0 <= 1'
	near 1.1 1 0.2
	within 5 104 100
	rejects false near 0.7 1 0.2
	rejects false within 5 106 100
	rejects 'a number is missing' near '' 0 1
}

@test "a missing row, metric, figure or experiment is no number" {
	holds "$(inclusive a.er sixty) == 0.6 && $(share a.er thirty) == 40 && $(total a.er) == 1"
	rejects 'no i.totalcpu for ten' holds "$(share a.er ten) < 5"
	rejects 'no i.totlcpu' holds "$(metric a.er i.totlcpu sixty) < 5"
	rejects 'failed on b.er' holds "$(total b.er) < 5"
	rejects 'has no smples' holds "$(quality a.er smples) < 5"
	rejects 'no cpu was printed' holds "1 + $(printed cpu) < 5"
}

@test "only a real name can be absent" {
	absent a.er ten
	absent a.er '<Truncated-stack>'
	absent a.er sixty -time_select 0.7s-1s
	rejects 'not absent' absent a.er sixty
	rejects 'no workload has sixtty' absent a.er sixtty
	rejects 'no workload has' has_share a.er '<Truncated>' '<=1'
	rejects 'no metric' or_zero metric a.er i.totlcpu ten
}

@test "chance is allowed for, up to one run in a million" {
	# The tails are 2^-21 and 22 times that.
	has_proportion 1 21 50
	has_proportion 704.0000000000017 704.0000000000017 '>=100'
	rejects 'too few to be chance' has_proportion 0 22 50
	rejects 'too many to be chance' has_proportion 22 22 50
	# Poisson's for a mean of 1 are 1.1e-6 and 1.1e-7, far beyond five standard errors.
	has_count 9 '<=1'
	rejects 'too many' has_count 10 '<=1'
	has_count 1 '>=14'
	rejects 'too few to be chance' has_count 0 '>=14'
	rejects 'too few samples to tell' has_count 13 '>=13'
	rejects 'too few samples to tell' has_proportion 0 3 '<=10'
}

@test "a share or a time must fit the samples" {
	has_share a.er sixty 55
	has_share a.er main '>=100'
	has_share a.er ten '<=0'
	has_share a.er sixty '>=100' -filters '!(LEAF IN FNAME("thirty"))'
	rejects 'too many' has_share a.er sixty 50
	rejects 'too few' has_share a.er sixty '>=70'
	rejects 'too many' has_share a.er sixty '<=50'
	rejects 'no i.totalcpu for ten' has_share a.er ten 10
	has_time a.er thirty '0.2 + 0.15'
	rejects 'too many' has_time a.er thirty 0.3
	rejects 'too few' has_time a.er thirty '>=0.55'
}

@test "samples of unequal weight count for less, and unseen time may be any function's" {
	near "$(effective_samples a.er)" 1000 0.01
	near "$(effective_samples uneven.er)" '1000 ^ 2 / (100 + 2 * 450 ^ 2)' 0.01
	rejects 'too few samples to tell' has_share uneven.er sixty 90
	holds "$(unsampled_share uneven.er) == 50 && $(unsampled_share a.er) == 0"
	has_count 50 100 50
	rejects 'too few to be chance' has_count 10 100 50
}

@test "a run grows until it has enough samples, but not after a failure, nor for ever" {
	record() { echo "$1" >>"$BATS_TEST_TMPDIR/lengths"; }
	enough_samples 999 a.er record 0.5
	AMONG=thirty rejects 'has only' enough_samples 900 a.er record 1
	equal "$(xargs <"$BATS_TEST_TMPDIR/lengths")" '0.5 1 4 16 64'
	run ! enough_samples 1 a.er false 1
}

@test "a process has used the CPU time that it has had, and no more" {
	has_used $$ "$(cpu_time $$)"
	run ! has_used $$ "$(calculate "$(cpu_time $$) + 0.5")"
	echo $'10.1 0.05\n10.2 0.07' >truth
	mkdir -p clock.er && echo '{"clocks": {"monotonic_ns": 1e10}}' >clock.er/experiment.json
	holds "$(used_by clock.er 0.15) == 0.05 && $(used_by clock.er 0) == 0"
}

@test "the matrix is the first choice, unless it is asked for" {
	[[ $(MX_TEST_MATRIX='' matrix a b) == a && $(MX_TEST_MATRIX=1 matrix a b) == $'a\nb' ]]
}
