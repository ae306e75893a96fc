#!/usr/bin/env bats
# mx serve: starting and ending, who gets an answer, the list, and what it outlasts.
# shellcheck disable=SC2154 # bats's run sets stderr, and serve.bash body and client

load ../../helpers
load ../display/common
load serve

setup_file() {
	needs_client
}

# edition NAME: changes whenever the experiment is loaded anew.
edition() {
	get /api/about "open=$1" | jq -er .edition
}

@test "it listens on loopback with a new token, and says what is wrong with its arguments" {
	serve
	[[ $URL =~ ^http://127\.0\.0\.1:[0-9]+/\?token=[0-9a-f]{32}$ ]]
	run -1 mx serve --port "$PORT"
	contains "$output" "port $PORT of 127.0.0.1 is in use"
	local first=$TOKEN
	serve
	[[ $TOKEN != "$first" ]]
	run -1 mx serve -p 0 missing
	contains "$output" 'missing: No such file'
	run -2 mx serve -p 0 --allow missing
	run -2 mx serve -p 65536
	run -2 mx serve -p 0 --max-upload lots
}

@test "nothing is answered without the token, or to a foreign Host or Origin" {
	small_experiment
	serve --host Profiles.example.invalid
	local path name
	for path in / /list /view /api/about /upload /missing; do
		answers 403 "$ROOT$path?open=a.er"
		contains "$body" token
	done
	for name in '' "${TOKEN%?}" "${TOKEN%?}g" "${TOKEN}0"; do
		answers 403 "$ROOT/list?token=$name"
	done
	for name in '' example.invalid "localhost.example.invalid:$PORT" example.invalid@localhost 192.0.2.1; do
		answers 403 -H "Host:${name:+ $name}" "$URL"
		contains "$body" 'host name'
	done
	for name in null http://example.invalid "http://127.0.0.1:$((PORT - 1))"; do
		answers 403 -H "Origin: $name" "$URL"
	done
	for name in "127.0.0.1:$PORT" LOCALHOST:8000 '[::1]:8000' profiles.example.invalid; do
		answers 200 -H "Host: $name" -H "Origin: http://$name" "$URL"
	done
	lacks "$body" "$TOKEN"
	for path in "$URL" "$ROOT/"; do
		run -0 fetch --head "$path"
		contains "$output" 'Referrer-Policy: no-referrer'
		contains "$output" 'X-Content-Type-Options: nosniff'
		contains "$output" "frame-ancestors 'none'"
		lacks "$output" Cookie
	done
}

@test "the list has directories and packed files, and says what is wrong with damaged ones" {
	mkdir runs runs/plain runs/empty.er
	small_experiment 'runs/<b>&"a.er'
	small_experiment b.er
	zip -qr runs/b.er.zip b.er
	mx merge -q -o runs/both.er b.er runs/*a.er
	echo text >runs/notes.txt
	serve runs
	diff -u - <(get /list | jq -c '.experiments | sort_by(.name)[] | [.name, .packed, .seconds, .parts, .recording]') <<-'END'
		["<b>&\"a.er",false,3.2,1,false]
		["b.er.zip",true,3.2,1,false]
		["both.er",false,3.2,2,false]
		["empty.er",false,null,null,false]
	END
	run -0 get /list
	contains "$output" 'empty.er is not an mx experiment'
	equal "$(jq '.experiments[] | select(.packed).bytes' <<<"$output")" "$(stat -c %s runs/b.er.zip)"
	equal "$(jq -r '.experiments[] | select(.packed).command' <<<"$output")" "./app 'two words'"
	edition '<b>&"a.er'
	edition both.er
	rm -r runs/both.er
	lacks "$(get /list)" both.er
}

@test "nothing outside the directory is served, by any spelling or link" {
	mkdir runs runs/below
	small_experiment secret.er
	small_experiment runs/below/deep.er
	small_experiment runs/linked.er
	ln -s ../secret.er runs/link.er
	ln -sf "$PWD/secret.er/log" runs/linked.er/log
	printf '#analyzer experiment group\n%s\n' "$PWD/secret.er" >runs/group.er
	serve runs
	local name
	for name in ../secret.er ..%2fsecret.er %2e%2e%2Fsecret.er ..%252fsecret.er "$PWD/secret.er" \
		.. . '' link.er link.er/ below/deep.er; do
		answers 404 "$ROOT/api/about?token=$TOKEN&open=$name"
		answers 404 "$ROOT/view?token=$TOKEN&open=linked.er&versus=$name"
	done
	answers 400 "$ROOT/api/about?token=$TOKEN&open=linked.er%zz"
	for name in /../secret.er/log /linked.er/experiment.json /%2e%2e/secret.er/log; do
		answers 404 "$ROOT$name?token=$TOKEN"
	done
	contains "$(get /api/about open=linked.er)" 'linked.er/log is a link'
	contains "$(get /api/about open=group.er)" 'is a group'
	equal "$(get /list | jq -c '[.experiments[] | [.name, has("problem")]] | sort')" \
		'[["group.er",true],["linked.er",true]]'
}

@test "an experiment in place of a directory is served alone" {
	small_experiment 'a&b.er'
	small_experiment other.er
	serve 'a&b.er/'
	equal "$URL" "$ROOT/view?token=$TOKEN&open=a%26b.er"
	answers 200 "$URL"
	edition 'a&b.er'
	answers 404 "$ROOT/api/about?token=$TOKEN&open=other.er"
	equal "$(get /list | jq -c '[.max_upload, .experiments[].name]')" '[0,"a&b.er"]'
}

@test "only the experiments used last stay open, and one that has changed is loaded again" {
	for name in a b c; do small_experiment $name.er; done
	serve --max-open 2
	local a b
	a=$(edition a.er) b=$(edition b.er)
	equal "$(edition a.er)" "$a"
	edition c.er
	equal "$(workers | wc -l)" 2
	equal "$(edition a.er)" "$a"
	[[ $(edition b.er) != "$b" ]]
	rm -r a.er
	small_experiment a.er
	[[ $(edition a.er) != "$a" ]]
}

@test "a page of another edition is told so, and a recording that was cut short is not said to go on" {
	synthesize a.er <<<$'process 1 app\nthread 1 0 main\nsample 1 1 0 main'
	serve
	equal "$(get /api/about open=a.er | jq -c '[.live, .recording]')" '[true,false]'
	local first
	first=$(edition a.er)
	touch a.er/new
	equal "$(get /api/about open=a.er loaded=1 | jq -r .edition)" "$first"
	get /api/weights open=a.er "edition=$first" | jq -e .sides
	[[ $(edition a.er) != "$first" ]]
	equal "$(get /api/weights open=a.er "edition=$first")" '{"outdated":true}'
}

@test "a selection is sent only its own stacks" {
	small_experiment
	serve
	run -0 get /api/tree open=a.er time=0s-1s
	contains "$output" '"outer"'
	lacks "$output" '"inner"'
	contains "$(get /api/tree open=a.er)" '"inner"'
}

@test "damage inside a chunk comes with the answer that has met it" {
	small_experiment
	printf '\377' | dd of=a.er/processes/1/threads/1.samples bs=1 seek=45 conv=notrunc status=none
	serve
	contains "$(get /api/weights open=a.er | jq -r '.cautions[]')" 'are corrupt and were skipped'
}

@test "it outlasts damage, a bad filter, nonsense and the death of a worker" {
	small_experiment
	cp -r a.er cut.er
	truncate -s 100 cut.er/experiment.json
	serve
	contains "$(get /api/tree open=a.er 'filter=THRID ==')" '"fault"'
	local worker
	worker=$(workers)
	contains "$(get /api/about open=cut.er)" '"error"'
	contains "$(get /api/missing open=a.er)" '"error"'
	send '\x01\x02 nonsense\r\n\r\n'
	contains "$(received)" '400 Bad Request'
	send "GET /?token=$TOKEN&long=$(printf '%0320000d' 0) HTTP/1.1\r\nHost: localhost\r\n\r\n"
	contains "$(received)" '200 OK'
	answers 405 -X DELETE "$URL"

	kill -STOP "$worker"
	send "GET /api/about?token=$TOKEN&open=a.er HTTP/1.1\r\nHost: localhost\r\n\r\n"
	contains "$(get /list)" a.er
	kill -KILL "$worker"
	contains "$(received)" 'the process that read the experiment ended (Killed)'
	edition a.er
}

@test "clients that stall hold up no other, and are dropped" {
	mkdir runs
	serve --timeout 86400
	send 'GET / HT'
	begin_upload "token=$TOKEN" 1000
	answers 200 "$URL"

	serve --timeout 1 runs
	send 'GET / HT'
	local stalled=$client
	begin_upload "token=$TOKEN" 1000
	received
	client=$stalled received
	eventually has_only runs
}

@test "SIGINT and SIGTERM end it cleanly, and what SIGKILL leaves goes at the next start" {
	mkdir runs
	small_experiment
	zip -qr runs/a.er.zip a.er
	local signal worker
	for signal in INT TERM; do
		serve runs
		edition a.er.zip
		worker=$(workers)
		kill -STOP "$worker"
		send "GET /api/about?token=$TOKEN&open=a.er.zip HTTP/1.1\r\nHost: localhost\r\n\r\n"
		begin_upload "token=$TOKEN" 1000
		answers 200 "$URL"
		kill -$signal "$SERVER"
		wait "$SERVER"
		has_only runs a.er.zip
		[[ ! -e /proc/$worker ]]
	done
	serve runs
	begin_upload "token=$TOKEN" 1000
	eventually has_scratch runs
	local first=$SERVER
	serve runs
	has_scratch runs
	kill -KILL "$first"
	wait "$first" || true
	serve runs
	has_only runs a.er.zip
}
