#!/usr/bin/env bats
# Debug files from a debuginfod server, which each test starts for itself.

load ../../helpers
load names

# ask PORT: makes that port of this machine the only server.
ask() {
	export DEBUGINFOD_URLS=http://127.0.0.1:$1 DEBUGINFOD_CACHE_PATH=$PWD/cache no_proxy='*'
}

# listen answer|ignore: starts a server that logs connections, and has no file or never says so.
listen() {
	python3 "$BATS_TEST_DIRNAME/empty-server.py" "$1" >requests 3>&- &
	started $!
	eventually test -s requests
	ask "$(head -n 1 requests)"
}

requests() {
	echo $(($(wc -l <requests) - 1))
}

# Runs in a network namespace: debuginfod listens on every address that there is.
serve_and_run() {
	local port=8002 id status=0
	ip link set lo up
	debuginfod --port=$port --database=:memory: --concurrency=1 -F symbols &>server.log 3>&- &
	for id in $(readelf -n symbols/* | awk '/Build ID/ { print $3 }'); do
		eventually curl -sf --noproxy '*' -o /dev/null "http://127.0.0.1:$port/buildid/$id/debuginfo"
	done
	ask $port
	"$@" || status=$?
	kill -KILL $!
	return $status
}

# with_server COMMAND...: while a debuginfod serves ./symbols.
with_server() {
	unshare --map-root-user --net bash -c \
		"$(declare -f fail eventually ask serve_and_run); serve_and_run \"\$@\"" bash "$@"
}

needs_debuginfod() {
	command -v debuginfod >/dev/null || skip "debuginfod was not found"
	unshare --map-root-user --net true || skip "there are no network namespaces to keep a server in"
}

record_stripped() {
	build gcc -g
	split_debug nested symbols/nested.dbg
	mx collect -q -p 0.25 -o run.er ./nested
}

@test "a debug file is fetched once, with a word on standard error, and can be archived" {
	needs_debuginfod
	record_stripped
	absent run.er inner
	# shellcheck disable=SC2016
	with_server sh -c 'for n in 1 2; do mx display -lines run.er >out$n 2>err$n; done; mx archive run.er'
	contains "$(<out1)" 'inner, line 15 in "nested.c"'
	grep -Ex 'mx: (fetching|asking for) the debug file of nested' err1
	cmp out1 out2
	lacks "$(<err2)" fetching
	rm -r cache symbols
	holds "$(inclusive run.er inner) > 0"
}

@test "what is in the cache serves when the server no longer does" {
	needs_debuginfod
	record_stripped
	with_server "$BUILD/testsuite/unit/symbol/list-names" nested >/dev/null
	listen ignore
	DEBUGINFOD_TIMEOUT=1 run -0 mx display -functions run.er
	contains "$output" inner
}

@test "the file that dwz shares is fetched too" {
	needs_debuginfod
	build gcc -g
	cp nested sibling
	mkdir symbols
	dwz -m symbols/common.dwz -M /nonexistent/common.dwz nested sibling
	contains "$(with_server "$BUILD/testsuite/unit/symbol/list-names" nested)" 'outer;middle;inner'
}

@test "the recorder asks for nothing, and a file that the server lacks draws no warning" {
	listen answer
	build gcc -g -fno-asynchronous-unwind-tables
	strip nested
	mx collect -o run.er ./nested
	holds "$(requests) == 0"
	run -0 mx display -functions run.er
	holds "$(requests) > 0"
	lacks "$output" DEBUGINFOD_URLS
}

@test "a server that never answers costs one timeout and one warning" {
	listen ignore
	record_stripped
	DEBUGINFOD_TIMEOUT=1 run -0 mx display -functions run.er
	contains "$output" '<static>@'
	[[ $(grep -c 'warning: no debug files come from DEBUGINFOD_URLS: .* too long' <<<"$output") == 1 ]]
	holds "$(requests) <= 1"
}
