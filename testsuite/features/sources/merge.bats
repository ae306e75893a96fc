#!/usr/bin/env bats
# mx merge

load ../../helpers
load sources

# Its events come in another order than those of a.er, and its kernel map has other names.
other_experiment() {
	synthesize b.er <<-'END'
		event cycles Cycles cycles
		process 100 app
		thread 100 0 main
		sample 10 7000 0 main spin kernel@schedule
		event totalcpu "Total CPU Time" ns
		sample 700 128 3 main spin kernel@clear_page
		raw log mark 500000000 halfway
		raw log note 0 0 0 'noted in b'
		end 900
	END
}

reports() {
	mx display -metrics e.totalcpu:i.totalcpu:e.cycles -functions -calltree -threads -processes \
		-cpus -seconds -samples -marks -objects -filters 'EXPID == 2' -functions "$@" |
		sed -E 's/(a|b|parts\/[0-9])\.er//'
}

# leaves_only NAME...
leaves_only() {
	equal "$(echo *)" "$*"
}

@test "its reports are those of the sum, also once the inputs are gone" {
	small_experiment
	other_experiment
	reports a.er b.er >sum
	contains "$(<sum)" clear_page
	contains "$(<sum)" halfway
	run -0 mx merge a.er b.er
	contains "$output" 'made merged.1.er of 2 experiments'
	rm -r a.er b.er
	mv merged.1.er moved.er
	diff -u sum <(reports moved.er)
	reads 'noted in b' -header moved.er
}

@test "groups and merged experiments are inputs too, and equal copies are kept once" {
	small_experiment
	other_experiment
	printf 'a.er\nb.er\n' >both.erg
	mx merge -q -o two/ both.erg
	run -0 mx merge -o four two.er a.er a.er
	contains "$output" 'a.er is named again, and counts again'
	reports a.er b.er a.er a.er >sum
	contains "$(<sum)" clear_page
	diff -u sum <(reports four.er)
	compgen -G 'four.er/parts/4/archive/*'
	equal "$(find four.er/parts/{1,3,4}/archive -type f ! -name '.*.crc' -links -3)" ''
}

@test "under compare it is one side" {
	small_experiment
	other_experiment
	printf 'a.er\nb.er\n' >both.erg
	mx merge -q -o both a.er b.er
	local shown=(-compare delta -printmode json -functions)
	mx display "${shown[@]}" both.erg b.er | jq '.rows[][]' >group
	contains "$(<group)" clear_page
	diff -u group <(mx display "${shown[@]}" both.er b.er | jq '.rows[][]')
}

@test "it archives what its inputs lack, and leaves them as they were" {
	record_hot gcc
	local before
	before=$(fingerprint run.er)
	mx merge -q -o whole run.er
	equal "$(fingerprint run.er)" "$before"
	rm -r hot src run.er
	reads 'step(value)' -source churn whole.er
}

@test "damaged and unfinished inputs are stated, then and in every later report" {
	small_experiment
	synthesize cut.er <<<$'process 1 app\nthread 1 0 main\nsample 1 1 0 main'
	rm a.er/processes/2/threads/*
	run -0 mx merge -o m a.er cut.er
	contains "$output" 'a.er is damaged: 1 of 7 samples are missing'
	contains "$output" 'cut.er: it is unfinished'
	run -1 mx display -functions m.er
	contains "$output" 'm.er/parts/1 is damaged: 1 of 7 samples are missing'
	contains "$output" 'm.er/parts/2: it is unfinished'
	rm -r m.er/parts/2
	refuses 'm.er/parts/2' -functions m.er
}

@test "it replaces nothing" {
	small_experiment
	mkdir empty.er
	ln -s nowhere link.er
	local name
	for name in a.er empty link; do
		run -1 mx merge -o $name a.er
		contains "$output" '.er exists; choose another name'
	done
	run -1 mx merge -o a.er/processes/inner a.er
	contains "$output" 'would be inside a.er'
	for name in . ../ a.er/..; do
		run -2 mx merge -o $name a.er
		contains "$output" '-o needs a name'
	done
	mx merge -q a.er
	mx merge -q a.er
	leaves_only a.er empty.er link.er merged.1.er merged.2.er
}

@test "a failure or a signal leaves nothing" {
	small_experiment
	other_experiment
	run -1 mx merge a.er missing.er
	contains "$output" missing.er
	run -1 flock b.er mx merge a.er b.er
	contains "$output" 'b.er is still being recorded'
	run -1 bash -c 'ulimit -f 1; mx merge a.er b.er'
	contains "$output" 'File too large'
	# The signal waits from the start, so no race decides when it is seen.
	run -143 env --block-signal=TERM bash -c 'kill $$; exec mx merge a.er b.er'
	mkfifo b.er/extra
	run -1 mx merge a.er b.er
	contains "$output" 'b.er/extra is not a regular file'
	ln -sf ../a.er/log b.er/extra
	run -1 mx merge a.er b.er
	contains "$output" 'b.er/extra is a link'
	run -2 mx merge
	leaves_only a.er b.er
}
