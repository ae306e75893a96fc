# Starts a server on a free port, and asks it things.
# shellcheck shell=bash disable=SC2034 # the tests use what these set

# serve ARGUMENTS...: sets SERVER (its pid), URL (as printed), ROOT, PORT and TOKEN.
# The words in the array LAUNCHER go before the command.
serve() {
	rm -f "$BATS_TEST_TMPDIR/address"
	"${LAUNCHER[@]}" mx serve --port 0 "$@" >"$BATS_TEST_TMPDIR/address" 2>"$BATS_TEST_TMPDIR/said" 3>&- &
	SERVER=$!
	started "$SERVER"
	eventually grep -qs token= "$BATS_TEST_TMPDIR/address"
	URL=$(<"$BATS_TEST_TMPDIR/address")
	[[ $URL =~ ^(.*:([0-9]+))/.*token=([0-9a-f]+) ]]
	ROOT=${BASH_REMATCH[1]} PORT=${BASH_REMATCH[2]} TOKEN=${BASH_REMATCH[3]}
}

# fetch CURL-ARGUMENTS...: prints the body.
fetch() {
	curl --disable --silent --show-error --noproxy '*' --globoff --path-as-is --max-time 120 "$@"
}

# get PATH [NAME=VALUE]...: the same with the token.
get() {
	local each parameters=()
	for each in "token=$TOKEN" "${@:2}"; do
		parameters+=(--data-urlencode "$each")
	done
	fetch --get "${parameters[@]}" "$ROOT$1"
}

# answers STATUS CURL-ARGUMENTS...: leaves the body in $body.
answers() {
	local reply
	reply=$(fetch --write-out '\n%{http_code}' "${@:2}") || return
	body=${reply%$'\n'*}
	[[ ${reply##*$'\n'} == "$1" ]] || fail "${*:2}: not $1 but ${reply: -300}"
}

# send TEXT: writes TEXT, with its escapes, on a new connection whose descriptor is $client.
send() {
	exec {client}<>"/dev/tcp/127.0.0.1/$PORT"
	printf '%b' "$1" >&"$client"
}

# begin_upload QUERY LENGTH: sends the headers and no more.
begin_upload() {
	send "PUT /upload?$1 HTTP/1.1\r\nHost: localhost\r\nContent-Length: $2\r\n\r\n"
}

# Prints what comes on $client until the server closes it.
received() {
	timeout 60 cat <&"$client"
}

# has_only DIRECTORY NAME...: hidden ones count.
has_only() {
	[[ $(LC_ALL=C ls -A "$1") == "$(printf '%s\n' "${@:2}")" ]]
}

has_scratch() {
	compgen -G "$1/.mx-serve-*" >/dev/null
}

# The pids of the server's children.
workers() {
	pgrep --parent "$SERVER"
}

# Skips without the programs that these need.
needs_client() {
	command -v curl >/dev/null || skip "needs curl"
	command -v zip >/dev/null || skip "needs zip"
}
