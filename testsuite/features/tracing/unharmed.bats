#!/usr/bin/env bats
# Programs do the same with all tracing on, or are refused.

load ../../helpers
load tracing

# behaves COMMAND...: gives the same output and status with and without mx. $AS runs both.
behaves() {
	local bare=0 recorded=0
	$AS "$@" >bare.out 2>&1 || bare=$?
	$AS mx collect -q -O traced "${ALL[@]}" "$@" >traced.out 2>&1 || recorded=$?
	diff bare.out <(grep -v "^mx: warning: to keep up" traced.out)
	equal "$recorded" "$bare"
	[[ -s bare.out ]]
	holds "$(traced '<Total>' heapalloccnt) > 0 && $(traced '<Total>' iowritebytes) > 0"
}

real_programs_behave() {
	export HOME=$PWD GIT_{AUTHOR,COMMITTER}_{NAME=a,EMAIL=a@example.org,DATE='@0 +0000'}
	behaves sh -c 'rm -rf repository && git init -qb main repository && cd repository && seq 1000 >file &&
		git add file && git commit -m first && git repack -qad && git log --stat && git show nothing'
	behaves sqlite3 -bail data.db 'drop table if exists t' \
		'create table t as select value, value % 7 k from generate_series(1, 5000)' \
		'select k, sum(value) from t group by k' 'select nothing from t'
	behaves /usr/bin/python3 -c 'import concurrent.futures as f, json, subprocess, sys
print(json.dumps(list(f.ThreadPoolExecutor(3).map(lambda n: sum(range(n)), range(2000, 2020)))))
sys.exit(len(subprocess.check_output(["echo", "four"])))'
	# The GIL's own mutex and condition variable are there.
	run -0 mx display -locks traced.er
	lacks "$output" _PyRuntime
}

@test "git, sqlite3 and Python behave" {
	real_programs_behave
}

@test "they do for an ordinary user too" {
	become_user
	AS=as_user real_programs_behave
}

@test "Java behaves for both users, and its I/O has Java stacks" {
	jdk=$("$TOP/scripts/find-jdks" | tail -n 1) && [[ $jdk ]] || skip "no JDK was found"
	become_user
	"$jdk/bin/javac" -J-XX:TieredStopAtLevel=1 -d . "$BATS_TEST_DIRNAME/Copier.java" "$TOP/collect/api/java/mx/Mx.java"
	for AS in as_user ''; do
		rm -rf saved traced.er
		behaves "$jdk/bin/java" -cp . Copier
		equal "$(traced Copier.save iowritecnt iowritebytes)" '3 3000'
		equal "$(or_zero traced JVM_Sleep syncn) $(or_zero traced JVM_SleepNanos syncn)" '0 0'
	done
}

@test "descriptors, errno, exceptions, cancellation, old symbols, forks and handlers are unharmed" {
	compile delicate.cc
	behaves ./delicate
	contains "$(<traced.out)" 'children 21'
}

@test "a library that is unloaded leaves its stacks and names to no other" {
	for name in first second; do
		echo "void *malloc(unsigned long); void *$name(void) { return malloc(5); }" |
			cc -shared -fPIC -x c -o "$name.so" -
	done
	run -0 mx collect -q -O traced -H on /usr/bin/python3 -c 'import ctypes, _ctypes
for name in "first", "second", "second":
    library = ctypes.CDLL(f"./{name}.so")
    library[name]()
    _ctypes.dlclose(library._handle)'
	has_heap first 1 5 1 5
	has_heap second 2 10 2 10
}

@test "the user's own preloaded library is kept, and called" {
	echo 'int fsync(int fd) { return 42; }' | cc -shared -fPIC -x c -o own.so -
	echo 'int fsync(int); int main(void) { return fsync(99); }' | cc -x c -o program -
	run -42 env LD_PRELOAD="$PWD/own.so" mx collect -q -O traced -i on ./program
	equal "$(traced main ioothercnt)" 1
}

@test "a program outlives a killed mx, and starts others" {
	mkfifo go
	mx collect -O traced "${ALL[@]}" sh -c 'echo started; read -r line; env echo on; echo done' <go >out 2>said 3>&- &
	exec 8>go
	started "$(recorded_pid said)"
	eventually grep -q started out
	kill -KILL $!
	wait $! || true
	echo >&8
	eventually grep -q 'done' out
	equal "$(cat out)" $'started\non\ndone'
	lacks "$(<said)" ld.so
}

@test "what cannot be traced is refused, or named if it is a descendant" {
	echo 'int main(void) { return 0; }' | cc -static -x c -o alone -
	printf '#!%s\n' "$PWD/alone" >script
	chmod +x script
	for program in ./alone ./script; do
		run ! mx collect -O traced -H on "$program"
		contains "$output" 'alone cannot load: it is statically linked'
	done
	run ! mx collect -O traced -i on -P $$
	contains "$output" 'need a program that mx starts'
	for option in '-s maybe' '-s on,x' '-s on,' '-s -1' '-H 1' '-i all'; do
		run ! mx collect -O traced "${option% *}" "${option#* }" true
		contains "$output" "${option% *} '${option#* }': expected"
	done
	[[ ! -e traced.er ]]

	run -0 mx collect -O traced -H on sh -c './alone; env -i /bin/true; :'
	contains "$output" 'alone was not traced'
	contains "$output" 'true was not traced'
	lacks "$output" 'sh was not traced'
}

@test "a tiny stack, a robust mutex, a mock clock and jumps out of handlers do no harm" {
	compile awkward.c -Wl,-z,now
	run -0 mx collect -q -O traced "${ALL[@]}" ./awkward stack
	equal "$(traced coroutine heapallocbytes)" 1234
	run -0 mx collect -q -O traced -s on ./awkward robust
	run -0 mx collect -q -O traced -i on ./awkward jumps
	contains "$output" "jumped out"
	equal "$(traced '<Total>' ioreadbytes iowritebytes)" '100 100'
}

@test "a program's own malloc, and a low ulimit -v, draw a warning" {
	compile awkward.c -Wl,-z,now -DOWN_MALLOC
	run -0 mx collect -q -O traced -H on ./awkward stack
	contains "$output" "a malloc of its own"
	run -0 mx collect -q -O traced -H on sh -c 'ulimit -v 300000; exec /usr/bin/python3 -c "bytearray(100 << 20)"'
	contains "$output" "ulimit -v"
}
