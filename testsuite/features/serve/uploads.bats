#!/usr/bin/env bats
# Uploads to mx serve.
# shellcheck disable=SC2154 # serve.bash sets body and client

load ../../helpers
load ../display/common
load serve

setup_file() {
	needs_client
}

# Makes a.er, packs it as a.er.zip, and makes an empty runs/.
prepare() {
	mkdir -m 777 runs
	small_experiment
	zip -qr a.er.zip a.er
}

# upload STATUS FILE [NAME]
upload() {
	answers "$1" --upload-file "$2" "$ROOT/upload?token=$TOKEN&name=${3:-$2}"
}

@test "an upload arrives unchanged, and never takes a name that is in use" {
	prepare
	head -c 3000000 /dev/urandom >a.er/large
	zip -qr large.zip a.er
	mkdir runs/a-2.er
	ln -s ../elsewhere runs/a-3.er
	serve runs
	upload 201 large.zip a.er.zip
	equal "$body" '{"name":"a.er"}'
	upload 201 a.er.zip a.ER.ZIP
	equal "$body" '{"name":"a-4.er"}'
	answers 201 --data-binary @a.er.zip "$ROOT/upload?token=$TOKEN"
	diff -r -x provenance.json a.er runs/a.er
	has_only runs a-2.er a-3.er a-4.er a.er upload.er
	has_only runs/a-2.er
	[[ ! -e elsewhere ]]
	get /api/about open=a-4.er | jq -e .edition
}

@test "the token and then the length are judged before any of the body has come" {
	prepare
	serve --max-upload 1M runs
	begin_upload token=wrong 1048577
	contains "$(received)" '403 Forbidden'
	begin_upload "token=$TOKEN" 1048577
	contains "$(received)" 'larger than the limit of 1.0'
	begin_upload "token=$TOKEN" 99999999999999999999999
	contains "$(received)" 'HTTP/1.1 413'
	begin_upload "token=$TOKEN" -1
	contains "$(received)" 'HTTP/1.1 400'
	truncate -s 5M large.zip
	upload 413 large.zip
	answers 413 -H Expect: -T large.zip "$ROOT/upload?token=$TOKEN"
	answers 411 -T - "$ROOT/upload?token=$TOKEN" <a.er.zip
	answers 403 -H 'Origin: http://example.invalid' -T a.er.zip "$ROOT/upload?token=$TOKEN"
	has_only runs
	serve --max-upload 0 runs
	upload 403 a.er.zip
	contains "$body" 'takes no uploads'
}

@test "what is no experiment, or leads outside, is refused and leaves nothing" {
	prepare
	echo text >text.zip
	head -c 900 a.er.zip >cut.zip
	touch empty.zip
	zip -q other.zip text.zip
	(cd a.er && touch ../escaped && zip -qr ../up.zip . ../escaped && rm ../escaped)
	ln -s "$PWD" a.er/link
	zip -qry link.zip a.er
	rm a.er/link
	truncate -s 17M a.er/zeros
	zip -qr1 bomb.zip a.er
	rm a.er/zeros
	echo '{"format": "mx-experiment"}' >a.er/experiment.json
	zip -qr hollow.zip a.er
	serve --max-upload 1M runs
	for name in text cut empty other up link bomb hollow; do
		upload 422 $name.zip
		lacks "$body" .mx-serve
	done
	for name in ../b.er.zip ..%2fb.er.zip "$PWD/b.er.zip" .. .hidden.zip a%0ab.zip; do
		upload 400 a.er.zip "$name"
	done
	has_only runs
	[[ ! -e escaped && ! -e b.er ]]

	begin_upload "token=$TOKEN" 1000
	eventually has_scratch runs
	exec {client}>&-
	eventually has_only runs
}

@test "an ordinary user's server says when it can't write, and goes on" {
	become_user
	prepare
	head -c 300000 /dev/urandom >large.zip
	LAUNCHER=(prlimit --fsize=100000)
	((EUID != 0)) || LAUNCHER+=(setpriv --reuid=65534 --regid=65534 --clear-groups)
	serve runs
	upload 507 large.zip
	contains "$body" 'File too large'
	upload 201 a.er.zip
	cp a.er.zip runs
	chmod 555 runs
	upload 507 a.er.zip
	contains "$body" 'Permission denied'
	contains "$(get /api/about open=a.er.zip)" 'must be unpacked'
	get /api/about open=a.er | jq -e .edition
	chmod 777 runs
	has_only runs a.er a.er.zip
}
