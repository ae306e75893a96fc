#!/usr/bin/env bats
# Experiments in one file.
load ../../helpers

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export HOME=$BATS_TEST_TMPDIR TMPDIR=$BATS_TEST_TMPDIR/scratch
	mkdir scratch
	printf 'process 7 app\nthread 7 0 main\nsample 10 30 0 main work\nend 2000\n' |
		"$BUILD/testsuite/tools/synthesize" a.er
	printf 'machine 2 1\ncpu 0 0.5 0\nrun 2\n' | "$BUILD/testsuite/tools/synthesize-platform" a.er
}

reports() {
	mx display -printmode csv -functions -platform series "$1"
}

is_tidy() {
	[[ ! $(ls -A scratch) ]]
}

# forge FILE STATEMENTS: a zip of a.er's manifest, and what the Python statements add to `packed`.
forge() {
	python3 -c "import zipfile
with zipfile.ZipFile('$1', 'w', zipfile.ZIP_DEFLATED) as packed:
    packed.write('a.er/experiment.json')
    $2"
}

@test "a packed experiment gives the reports of its directory" {
	run -0 mx archive --zip a.er/
	contains "$output" 'packed a.er/ as a.er.zip'
	expected=$(reports a.er)
	contains "$expected" work
	zip -qr 'by hand' a.er
	(cd a.er && zip -qr ../flat.zip .)
	mv flat.zip flat
	rm -r a.er
	for file in a.er.zip 'by hand.zip' flat; do
		[[ $(reports "$file") == "$expected" ]]
	done
	contains "$(mx display -header a.er.zip)" 'Experiment: a.er.zip'
	is_tidy
}

@test "merging carries the platform along, and takes and makes packed files" {
	mx archive -q --zip=one.zip a.er
	mx merge -q -o sum one.zip a.er
	diff -r a.er/platform sum.er/parts/1/platform
	diff -r a.er/platform sum.er/parts/2/platform
	mx archive -q -z sum.er
	[[ $(total sum.er.zip) == 0.06 ]]
	[[ $(reports sum.er.zip) == "$(reports sum.er)" ]]
	mx merge -q -o again sum.er.zip a.er one.zip
	[[ $(total again.er) == 0.12 ]]
	printf 'one.zip\nsum.er.zip\n' >all.erg
	[[ $(total all.erg) == 0.09 ]]
	is_tidy
}

@test "packing replaces no file, and leaves none if it fails" {
	echo mine >a.er.zip
	run -1 mx archive --zip a.er
	contains "$output" 'a.er.zip exists'
	[[ $(<a.er.zip) == mine ]]
	run -1 prlimit --fsize=500 mx archive -a off --zip=small.zip a.er
	contains "$output" 'cannot pack a.er as small.zip'
	mx archive -q --zip=good.zip a.er
	run -1 mx archive good.zip
	contains "$output" 'good.zip is packed'
	ln -s ../a.er.zip a.er/link
	run -1 mx archive --zip=linked.zip a.er
	contains "$output" 'a.er/link is a link'
	[[ $(echo *) == 'a.er a.er.zip good.zip scratch' ]]
}

@test "names that lead out, links and bombs are refused" {
	forge up.zip "packed.writestr('a.er/../../../escaped', 'x')"
	forge absolute.zip "packed.writestr('$PWD/escaped', 'x')"
	forge deep.zip "packed.writestr('a.er/' + 'd/' * 20 + 'f', 'x')"
	forge link.zip "entry = zipfile.ZipInfo('a.er/log'); entry.external_attr = 0o120777 << 16
    packed.writestr(entry, '../../../escaped')"
	forge bomb.zip "packed.writestr('a.er/log', 'x'); packed.filelist[-1].file_size = 2 ** 30"
	forge liar.zip "packed.writestr('a.er/log', 'x' * 99999); packed.filelist[-1].file_size = 9"
	forge two.zip "packed.write('a.er/experiment.json', 'b.er/experiment.json')"
	zip -q other.zip a.er/log
	head -c 300 up.zip >cut.zip
	for case in 'up:leads out' 'absolute:leads out' 'deep:more than 12 deep' 'link:is a link' \
		'bomb:more than the limit' 'liar:cannot unpack' 'two:several experiments' \
		'other:not an mx experiment' 'cut:cut short'; do
		run ! mx display -functions "${case%:*}.zip"
		contains "$output" "${case#*:}"
	done
	[[ ! -e escaped ]]
	is_tidy
}

@test "the unpacked copy goes even if mx is killed" {
	mx archive -q --zip a.er
	mkfifo commands
	mx display a.er.zip <commands >/dev/null 3>&- &
	started $!
	exec 7>commands
	eventually compgen -G 'scratch/mx-unpacked-*/*/log'
	kill -KILL $!
	eventually is_tidy
}
