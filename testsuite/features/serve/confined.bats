#!/usr/bin/env bats
# What an experiment of someone else's can make mx serve read.

load ../../helpers
load ../names/names
load ../sources/sources
load serve

SECRET='i < 40000000'

# One recording, without an archive, of a program that stays in the file's directory.
setup_file() {
	needs_client
	cd "$BATS_FILE_TMPDIR" || return
	BATS_TEST_DIRNAME=$BATS_TEST_DIRNAME/../sources record_hot gcc
}

# Puts it in runs/, and sets HOME_OF_HOT.
prepare() {
	HOME_OF_HOT=$BATS_FILE_TMPDIR
	mkdir runs
	cp -r "$HOME_OF_HOT/run.er" runs
	rm runs/run.er/provenance.json
}

# names NAME: all that the viewer is told of its functions.
names() {
	get /api/tree "open=$1" | jq -ec .names.rows
}

# listing NAME source|asm: that of churn.
listing() {
	local function
	function=$(names "$1" | jq -e '.[] | select(.[1] == "churn")[0]') || return
	get /api/listing "open=$1" "kind=$2" "function=$function"
}

@test "an object outside the experiment is read only if it is allowed" {
	prepare
	cp -r "$HOME_OF_HOT/hot" runs
	serve runs
	run -0 names run.er
	lacks "$output" churn
	contains "$output" hot+0x
	serve --allow "$HOME_OF_HOT/hot" runs
	contains "$(listing run.er asm)" imul
	lacks "$(listing run.er asm)" "$SECRET"
}

@test "a source is shown only if it is archived or allowed, even if it lies beside the experiment" {
	prepare
	mx archive -q -a usedldobjects -m hot -p "$HOME_OF_HOT" runs/run.er
	cp -p "$HOME_OF_HOT/src/hot.c" runs
	mkdir links "$HOME_OF_HOT/s"
	ln -s "$HOME_OF_HOT/src/hot.c" links
	MX_DEBUG_PATH=$HOME_OF_HOT serve --allow links --allow "$HOME_OF_HOT/s" runs
	run -0 listing run.er source
	lacks "$output" "$SECRET"
	contains "$output" 'start mx serve with --allow'
	lacks "$(listing run.er asm)" "$SECRET"

	mx archive -q -m hot -p "$HOME_OF_HOT" runs/run.er
	get /api/about open=run.er
	contains "$(listing run.er source)" "$SECRET"
	(cd runs && zip -qr packed.er.zip run.er)
	contains "$(listing packed.er.zip source)" "$SECRET"

	rm runs/run.er/archive/source.*
	serve --allow "$HOME_OF_HOT/src" runs
	contains "$(listing run.er source)" "$SECRET"
}

@test "a debug file outside the experiment is read only if it is allowed" {
	BATS_TEST_DIRNAME=$BATS_TEST_DIRNAME/../sources record_hot gcc
	mkdir runs
	mv run.er runs
	split_debug hot hot.debug
	contains "$(mx display -functions runs/run.er)" churn
	rm runs/run.er/provenance.json
	serve --allow hot runs
	lacks "$(names run.er)" churn
	serve --allow hot --allow hot.debug runs
	contains "$(names run.er)" churn
}
