#!/usr/bin/env bats
# The viewer's views in Chromium, as a single file and from a server, against mx display.

load ../../helpers
load ../display/common
load ../code/code
load ../serve/serve
load ../viewer/viewer

# service NAME WEIGHT_MS: a JVM that warms up, recurses and waits. A.parse has samples of WEIGHT_MS.
service() {
	local time main='interpreted@A.main:2'
	{
		cat <<-END
			setting cpus 2
			event waitlock 'Lock Wait Time' ns
			event waitio 'I/O Wait Time' ns
			event totalcpu
			process 1 java
			compile 1 3 300 310 A.parse
			compile 2 4 1200 1250 A.parse
			thread 1 0 main
		END
		for ((time = 10; time < 3000; time += 30)); do
			echo "sample $time $2 0 $main code$((time < 1250 ? 1 : 2))@A.parse:$((time < 2000 ? 5 : 6))"
			echo "sample $((time + 10)) 3 0 $main tier4@A.walk:9*$((time % 7 + 1)) tier4@A.visit:12+A.walk:$((time % 4 ? 9 : 10))"
		done
		cat <<-END
			sample 100 32 0 $main interpreted@A.parse:5
			sample 1500 16 0 truncated tier4@A.walk:10
			sample 1600 8 0 unsampled
			sample 1700 4 0 $main wrapper@A.read '<img src=x onerror=alert(1)>'
			event waitlock
			sample 1800 64 -1 $main interpreted@A.visit:12
			event totalcpu
			thread 2 0 'C2 CompilerThread0'
		END
		for ((time = 10; time < 1400; time += 10)); do
			echo "sample $time 10 1 libjvm.so@thread_native_entry libjvm.so@CompileBroker::compiler_thread_loop"
		done
		printf '%s\n' 'event waitio' 'sample 2500 128 -1 libjvm.so@thread_native_entry libc.so.6@read' 'end 3000'
	} | synthesize "$1"
}

machine() {
	"$BUILD/testsuite/tools/synthesize-platform" "$1" <<-'END'
		machine 4 2
		configure '{"model": "<img src=x onerror=alert(1)>"}'
		cpu 0-3 0.1 0.02
		run 1
		mark '<b>load'
		cpu 0-1 0.9 0.05
		run 2
	END
}

script() {
	printf '%s\n' 'def f():' '    quick()' '    slow("</script><img src=x>")' >app.py
	{
		cat <<-END
			process 1 python3
			thread 1 0 main
			raw jitmap method 1 2 "" f 1 $PWD/app.py
			raw jitmap scope 1 0 1 10 2
			raw jitmap scope 2 0 1 30 3
			raw jitmap code 0 1 6 0 0 ""
		END
		chain 100 1 '2 1 0 1'
		chain 200 2 '2 1 0 2'
		echo 'end 1000'
	} | synthesize "$1"
}

# publish NAME...: makes NAME.html of each NAME.er, and serves them all.
publish() {
	local name
	touch -d @0 ./*.*
	for name; do
		mx display html -o "$name.html" "$name.er"
	done
	serve --max-open 1 --allow "$PWD" .
}

@test "every view has the numbers of mx display, follows the selection, and leads to the source" {
	seq -f 'line %g; // <img src=x>' 40 >Source.java
	service old.er 4
	service new.er 9
	machine new.er
	BATS_TEST_DIRNAME=$BATS_TEST_DIRNAME/../code assemble
	walk_experiment walk.er
	script script.er
	publish new walk script
	mx display html -compare on -o both.html old.er new.er
	drive views.js "$ROOT/view?token=$TOKEN"
}

@test "a single file keeps its listings within their budget, and deep stacks open" {
	# Text that does not compress, and is the same in every run.
	python3 -c 'import random, sys; sys.stdout.buffer.write(random.Random(1).randbytes(960000))' |
		base64 --wrap 160 >Source.java
	touch -d @0 Source.java
	{
		printf '%s\n' 'process 1 java' 'thread 1 0 main' 'sample 1 1 0 tier4@A.deep:1*1000 tier4@A.leaf:2'
		for i in {1..150}; do
			echo "sample $((i + 1)) $((200 - i)) 0 tier4@A.m$i:$((i * 52))"
		done
		echo 'end 1000'
	} | synthesize a.er
	mx display html -o with.html a.er
	rm Source.java
	mx display html -o without.html a.er
	growth=$(($(stat -c %s with.html) - $(stat -c %s without.html)))
	((growth > 200000 && growth < 600000)) || fail "the sources took $growth bytes"
	drive limits.js with.html
}
