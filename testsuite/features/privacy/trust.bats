#!/usr/bin/env bats
# Which of the reader's files an experiment can make mx read.
# shellcheck disable=SC2154 # run sets stderr

load ../../helpers
load ../serve/serve
load privacy

# outputs EXPERIMENT [DIRECTORY]: all that the commands make of it, with DIRECTORY named.
outputs() {
	local named=${2:-/nowhere}
	mx display -addpath "$named" -source claimed "$1"
	# Listing the interpreter's instructions would take most of the time.
	mx display html -addpath "$named" -object_hide "$(realpath /usr/bin/python3)" -o page.html "$1"
	unpacked page.html
	mx merge -a off -s used -p "$named" -o merged "$1"
	find merged.er -name 'source.*' -exec cat {} +
	mx display -source claimed merged.er
	rm -r merged.er
} 2>&1

# is_kept EXPERIMENT
is_kept() {
	run -0 outputs "$1"
	contains "$output" 'in an experiment that is not your own'
	lacks "$output" "$SECRET"
}

# is_shown EXPERIMENT [DIRECTORY]: by each of the four.
is_shown() {
	run -0 outputs "$@"
	(($(grep -c "$SECRET 5" <<<"$output") >= 4)) || fail "$output"
}

# served NAME: the source of claimed(), from the server.
served() {
	local function
	function=$(get /api/tree "open=$1" |
		jq -e 'first(.names.rows[] | select(.[1] | startswith("claimed"))[0])') || return
	get /api/listing "open=$1" kind=source "function=$function"
}

@test "another user's experiment gets only what the reader names, even in the reader's copy" {
	needs_root
	become_user
	make_secret "$PWD/home/key"
	record_claim theirs "$PWD/home/key" as_user
	is_kept theirs.er
	is_shown theirs.er home
	cp -r theirs.er copy.er
	is_kept copy.er
	mx archive copy.er theirs.er
	run -1 grep -r "$SECRET" copy.er theirs.er
	chown -R root: theirs.er/*
	is_kept theirs.er
}

@test "one's own gets its sources, also renamed or copied, but not once packed or unpacked" {
	make_secret "$PWD/home/key"
	record_claim mine "$PWD/home/key"
	is_shown mine.er
	cp -r mine.er copy.er
	is_shown copy.er
	mx archive -q -s no --zip mine.er
	is_kept mine.er.zip
	tar cf mine.tar mine.er
	mv mine.er renamed.er
	is_shown renamed.er
	tar xf mine.tar
	is_kept mine.er
}

@test "the provenance of one's own does not vouch for other contents" {
	make_secret "$PWD/home/key"
	record_claim mine "$PWD/claims.py"
	record_claim other "$PWD/home/key"
	cp -r other.er forged.er
	cp mine.er/{experiment,provenance}.json forged.er
	is_kept forged.er
	cp -r other.er/. mine.er
	rm -r other.er
	is_kept mine.er
}

@test "the working directory and links are no way round" {
	make_secret key
	record_claim mine key
	tar cf mine.tar mine.er
	mv mine.er real.er
	tar xf mine.tar
	ln -s "$PWD/key" mine.er/key
	warns_only() {
		run mx display "$@"
		lacks "$output" "$SECRET"
		contains "$output" 'not your own'
	}
	warns_only -source claimed mine.er
	mx merge -q -s no -o linked real.er
	rm -r linked.er/parts/1
	ln -s "$PWD/real.er" linked.er/parts/1
	warns_only -source claimed linked.er
	run -1 mx merge -o again linked.er
	[[ ! -e again.er ]]
}

@test "beside another's, one's own still gets its sources, and the other does not" {
	make_secret "$PWD/home/key"
	mkdir src
	seq -f 'harmless %.0f' 8 >src/mine.py
	touch -d '1 hour ago' src/mine.py
	record_claim mine "$PWD/src/mine.py"
	record_claim theirs "$PWD/home/key"
	rm theirs.er/provenance.json
	mx merge -q -s no -o both mine.er theirs.er
	for words in 'mine.er theirs.er' 'theirs.er mine.er' '-add_exp theirs.er mine.er' \
		'-add_exp mine.er theirs.er' both.er; do
		# shellcheck disable=SC2086
		run -0 mx display $words -source mine.py -source key
		contains "$output" 'harmless 5'
		lacks "$output" "$SECRET"
	done
	contains "$(mx display -open_exp mine.er -source claimed theirs.er)" 'harmless 5'
	mx archive mine.er theirs.er
	run -1 grep -r "$SECRET" theirs.er
}

@test "another's experiment can't have the reader's programs copied" {
	mkdir bin
	(cd bin && compile spin.c)
	mx collect -q -a off -o theirs bin/spin 0.1
	rm theirs.er/provenance.json
	run -0 mx display -functions theirs.er
	contains "$output" 'spin+0x'
	contains "$output" 'name its directory with addpath'
	mx merge -o merged theirs.er
	equal "$(ls merged.er/parts/1/archive)" ''
	holds "$(inclusive theirs.er spin -addpath bin) > 0"
}

@test "what sudo records is the caller's own, and under sudo the caller's is too" {
	needs_root
	become_user
	make_secret "$PWD/key"
	chown 65534 key
	record_claim by-root "$PWD/key" as_sudo
	contains "$(as_user mx display -source claimed by-root.er)" "$SECRET"
	contains "$(as_sudo mx display -source claimed by-root.er)" "$SECRET"
	is_kept by-root.er
}

@test "the server shows the sources of one's own, and not of the same when it is uploaded" {
	needs_client
	make_secret "$PWD/home/key"
	mkdir runs
	record_claim runs/mine "$PWD/home/key"
	(cd runs && zip -qr ../mine.zip mine.er)
	serve runs
	contains "$(served mine.er)" "$SECRET"
	answers 201 -T mine.zip "$ROOT/upload?token=$TOKEN&name=sent"
	run -0 served sent.er
	lacks "$output" "$SECRET"
	contains "$output" 'start mx serve with --allow'
}

@test "an .mxrc of another owner is not read" {
	needs_root
	small_experiment
	export HOME=$PWD/home
	mkdir home
	echo 'printmode csv' >.mxrc
	csv=$(mx display -functions a.er)
	chown 65534 .mxrc
	run -0 --separate-stderr mx display -functions a.er
	equal "$stderr" "mx display: warning: .mxrc is another user's, and is not read"
	[[ $output != "$csv" ]]
	equal "$(as_sudo mx display -functions a.er)" "$csv"
	mv .mxrc theirs
	ln -s theirs .mxrc
	equal "$(mx display -functions a.er)" "$output"
}
