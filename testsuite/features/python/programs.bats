#!/usr/bin/env bats
# Python in the shapes that it is installed and started in.
# Not sanitized: its time goes to Python and to statistics.
# shellcheck disable=SC2153,SC2317 # on_each_python sets PYTHON and calls each test's check

load ../../helpers
load python

setup_file() {
	find_pythons
	record() {
		mx collect -q -p 0.5 -o family "$PYTHON" -S "$BATS_TEST_DIRNAME/family.py" || echo $? >status
		export_stacks family.er -export folded family -thread_select /job/ -export folded job
	}
	[[ ! $PYTHONS ]] || on_each_python record
}

needs_system_python() {
	MX_PYTHONS=/usr/bin/python3 "$TOP/scripts/find-pythons" || skip "/usr/bin/python3 is not 3.8 or later"
}

@test "mixed.py is half Python and half zlib, for an ordinary user in a venv" {
	needs_system_python
	become_user
	cp "$WORKLOADS/mixed.py" "$BATS_TEST_DIRNAME/busy.py" "$TOP/collect/api/python/mxapi.py" .
	/usr/bin/python3 -m venv --without-pip --copies venv
	PYTHONPATH=$PWD as_user mx collect -q -p hi -o mixed venv/bin/python -c \
		'import busy, mixed; mixed.pure(0.4); mixed.native(0.4)'
	export_stacks mixed.er
	# On a busy machine this user's reader may come too late for Python's frames, and says so.
	for half in pure native; do
		has_stack user "^<module>;${half}[; ]"
		has_stack_share user "^<module>;${half}[; ]|^<Truncated-stack>" '>=45'
		has_time mixed.er "$half (mixed.py)" '<=0.41'
	done
	has_stack user '^<module>;native;(.*;)?deflate'
	has_no_stack user 'pure;.*deflate'
	run -0 mx display -name mangled -functions mixed.er
	contains "$output" "pure ($PWD/mixed.py:7)"
}

# A thread can't be read while it has its address space locked, nor held in a call that then blocks.
@test "99.5 % of a real job's stacks in user mode are complete, and 95 % of all" {
	check() {
		has_stack job '^Thread._bootstrap;.*;main;(.*;)?(unparse|dump);'
		has_stack_share job '<Truncated-stack>|<Unknown>' '<=0.5' '^(?!.*;(entry_SYSCALL|asm_))'
		has_stack_share job '<Truncated-stack>|<Unknown>' '<=5'
	}
	((EUID == 0)) || skip "needs root, whose reader gets its CPU at once on a busy machine"
	on_each_python check
}

@test "children by fork and by spawn, and subinterpreters, have their frames" {
	check() {
		[[ $(<status) == 3 ]]
		has_stack family '^<module>;BaseProcess.start;.*;BaseProcess.run;forked;spin'
		has_stack family '^<module>;spawn_main;.*;BaseProcess.run;spawned;spin'
		has_stack family '^<module>;subinterpreter;(.*;)?<module>;inside;spin'
		has_stack family '^<module>;afterwards;spin'
	}
	on_each_python check
}

@test "a program that embeds Python shows its own frames around Python's" {
	check() {
		local flags
		read -ra flags < <("$PYTHON" -Sc 'import sysconfig
print("-I{INCLUDEPY} {LIBDIR}/libpython{LDVERSION}.so -Wl,-rpath,{LIBDIR}".format(**sysconfig.get_config_vars()))')
		compile host.c -g0 -no-pie -fno-pie "${flags[@]}"
		PYTHONHOME=${PYTHON%/bin/*} mx collect -q -p hi -o host ./host
		export_stacks host.er
		has_stack user ';main;run_script;<module>;ask;service[; ]'
		has_stack user ';visitor;run_script;<module>;visit;spin'
		has_stack user ';visitor;run_script;<module>;revisit;spin'
		has_stack user ';main;run_script;<module>;restarted;spin'
	}
	on_each_python check 'import sysconfig; open("{LIBDIR}/libpython{LDVERSION}.so".format(**sysconfig.get_config_vars()))'
}

@test "attaching finds the frames and the name of a thread among idle ones" {
	check() {
		"$PYTHON" -c 'import busy, os, threading, time
def work():
    open("ready", "w")
    while not os.path.exists("recording"): time.sleep(0.02)
    busy.spin(200)
    open("done", "w")
    time.sleep(600)
go = threading.Event()
threading.Thread(target=lambda: (go.wait(), work()), name="oldest").start()
for _ in range(200): threading.Thread(target=time.sleep, args=(600,)).start()
go.set()' 3>&- 9<&- &
		started $!
		eventually test -e ready
		mx collect -p hi -o attached -P $! 2>said 3>&- 9<&- &
		started $!
		recorded_pid said
		mx resume $!
		touch recording
		eventually test -e "done"
		kill $!
		wait $!
		export_stacks attached.er -thread_select /oldest/ -export folded oldest
		has_stack oldest '^Thread._bootstrap;.*;<lambda>;work;spin'
	}
	on_newest_python check
}

@test "Python has its frames where ptrace is denied, and kernel frames for root" {
	check() {
		compile deny.c
		run -0 ./deny -e -p mx collect -q --capture perf -p hi -o perf "$PYTHON" -c 'import busy
def drain():
    with open("/dev/zero", "rb", 0) as zeros:
        for _ in busy.until(150): zeros.readinto(block)
block = bytearray(4 << 20)
drain()'
		export_stacks perf.er
		has_stack user "^<module>;drain;.*$( ((EUID)) && echo '<Kernel>' || echo ';read_zero')"
	}
	on_newest_python check
}

@test "threads are found without their robust lists, which musl does not register" {
	check() {
		compile deny.c
		./deny -e -r mx collect -q -p hi -o bare "$PYTHON" -c 'import busy, threading
def aside(): busy.spin(80)
threading.Thread(target=aside).start()
busy.spin(80)'
		export_stacks bare.er
		has_stack user '^<module>;spin'
		has_stack user '^Thread._bootstrap;.*;aside;spin'
	}
	on_newest_python check
}

@test "a Python that forbids new perf events keeps its time and its native frames" {
	needs_system_python
	become_user
	cp "$BATS_TEST_DIRNAME/busy.py" "$TOP/collect/api/python/mxapi.py" .
	run -0 as_user mx collect -q -o shy /usr/bin/python3 -c 'import busy, ctypes, threading
ctypes.CDLL(None).prctl(4, 0)
threading.Thread(target=busy.spin, args=[800]).start()'
	holds "$(or_zero share shy.er '<Unsampled>') < 20"
}

@test "a Python that is not known gives native stacks and a warning" {
	local case
	for case in '0x036300f0 3.99.0: mx does not know' '0 before 3.8' '0x030c00a1 alpha or beta' \
		'0x030c00f0 not laid out as in a standard build'; do
		compile impostor.c "-DVERSION=${case%% *}"
		run -0 mx collect -O impostor ./impostor
		contains "$output" 'unknown Python'
		contains "$output" "${case#* }"
		contains "$(folded impostor.er)" ';main;PyEval_EvalCode;_PyEval_EvalFrameDefault'
	done
}

@test "a JVM that Python loads keeps its frames, and so does Python" {
	local jdk
	jdk=$("$TOP/scripts/find-jdks" | tail -1) || true
	[[ $jdk ]] || skip "no JDK was found"
	check() {
		"$jdk/bin/javac" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -d . "$WORKLOADS/MxV.java"
		compile launcher.c -shared -fPIC "-I$jdk/include" "-I$jdk/include/linux" \
			"$(find "$jdk/" -name libjvm.so -path '*server*')"
		LD_LIBRARY_PATH=$(dirname "$(find "$jdk/" -name libjvm.so -path '*server*')") \
			mx collect -q -p hi -o both "$PYTHON" -c 'import busy, ctypes
ctypes.CDLL("./launcher").run_java()
def afterwards(): busy.spin(80)
afterwards()
busy.await_recorder()'
		export_stacks both.er
		has_stack user '^MxV.main;MxV.multiply'
		has_stack user '^<module>;afterwards;spin'
		has_stack expert ';<module>;.*;run_java;.*;MxV.main;MxV.multiply'
		run -0 mx display -compilations -warmup both.er
		contains "$output" MxV.oneCell
	}
	on_newest_python check
}

@test "what runs while mx is stopped is not charged to what ran before" {
	needs_system_python
	PYTHONPATH=$BATS_TEST_DIRNAME:$TOP/collect/api/python mx collect -q -p 10 -o stopped /usr/bin/python3 -Bc '
import busy, os, signal
def before(): busy.spin(90)
def meanwhile(): busy.spin(300)
for _ in range(5):
    before()
    os.kill(os.getppid(), signal.SIGSTOP)
    meanwhile()
    os.kill(os.getppid(), signal.SIGCONT)
    busy.await_recorder()'
	holds "$(inclusive stopped.er 'before (<string>)') < 1"
	holds "$(total stopped.er) > 1.9"
}
