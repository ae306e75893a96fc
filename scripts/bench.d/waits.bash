# What -w on costs a server that switches threads 10,000 times a second.
# shellcheck shell=bash disable=SC2154

cc -O2 -pthread -o server "$top/testsuite/workloads/server.c"
for ((run = 0; run < (runs + 1) / 2; run++)); do
	for waits in off on; do
		mx collect -q -O server -w "$waits" -y USR1 ./server >>"server.$waits"
	done
done
row "server: switches a second" "$(median server.on 2)"
row "server: slower under the clock alone, %" "$(median server.off)"
row "server: -w on adds, %" "$(calculate "$(median server.on) - $(median server.off)")"
