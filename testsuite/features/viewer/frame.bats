#!/usr/bin/env bats
# The page's timeline and controls, in a single file and served.

load ../../helpers
load ../display/common
load ../serve/serve
load viewer

# A JVM with two compiled methods, the wrapper of a native one, and a pool of threads.
jvm_experiment() {
	synthesize jvm.er <<-END
		process 1 java
		compile 1 3 1 2 A.parse
		compile 2 4 3 4 A.parse
		thread 1 0 main
		sample 500 100 0 wrapper@A.read
		sample 1500 120 0 code2@A.parse
		$(for i in 1 2 3 4; do printf 'thread 1%s 0 "G1 Conc#%s"\nsample 600 50 0 libjvm.so@mark\n' $i $i; done)
		end 2000
	END
}

# It has no end, whose count of samples would lack the raw one.
python_experiment() {
	synthesize python.er <<-END
		process 1 python3
		thread 1 0 main
		raw jitmap method 1 2 "" f 1 /src/app.py
		raw jitmap scope 1 0 1 10 2
		raw jitmap code 0 1 6 0 0 ""
		raw stacks frame 1 2 1 0 1
		raw stacks stack 1 1 1
		raw samples sample 100000000 1 20000000 0 0
		process 2 helper
		thread 2 0 helper
		sample 200 10 0 libm.so@sin
	END
}

@test "dragging over a part of MxV, picking a thread and switching the view mode give mx display's numbers" {
	local jdk
	jdk=$("$TOP/scripts/find-jdks" | tail -n 1)
	[[ $jdk ]] || skip "needs a JDK"
	"$jdk/bin/javac" -d . "$WORKLOADS/MxV.java"
	mx collect -q -p hi -O mxv "$jdk/bin/java" MxV 1500 8 50
	mx display html -o mxv.html mxv.er
	serve .
	drive agreement.js mxv.er mxv.html "$ROOT/view?token=$TOKEN&open=mxv.er"
}

@test "the mouse, the keys and the address select exact samples, and markup stays text" {
	local markup='</script><img src=x onerror=alert(1)>'
	synthesize a.er <<-END
		process 1 '$markup'
		thread 1 0 main
		sample 500 1 0 main spin
		sample 1000 2 0 main solve
		sample 1999.999999 4 0 main solve spin
		sample 2000 8 0 main libc.so.6@memcpy kernel@fault
		event waitlock 'Lock Wait Time' ns
		sample 3900 1024 0 main lock
		event totalcpu
		thread 2 1 '$markup'
		sample 2500 16 0 start '$markup'
		sample 3000 32 -1 unsampled
		$(for i in 1 2 3 4; do printf 'thread 1%s 1%s worker-%s\nsample 3500 %s 0 start work\n' $i $i $i $((32 << i)); done)
		raw log mark 3000000000 'mark $markup'
		end 4000
	END
	synthesize b.er <<-END
		process 1 app
		thread 1 0 main
		sample 500 1 0 main spin
		sample 1500 2 0 main fresh
		end 2000
	END
	cp -r a.er $'it\'s\n$(a).er'
	printf '%s\n' 'machine 2 1' 'cpu 0-1 0.5 0.25' 'run 4' | "$BUILD/testsuite/tools/synthesize-platform" a.er
	mx display html -o a.html a.er
	mx display html -o narrow.html -only_my_code on -stack_select 'memcpy|spin' -time_select 1s- it*.er
	mx display html -o compared.html -compare on a.er b.er
	mx display html -o baseline.html -baseline 'time_select -1s' a.er
	jvm_experiment
	python_experiment
	mx display html -o jvm.html jvm.er
	mx display html -o jvms.html -compare on jvm.er jvm.er
	mx display html -o python.html python.er
	serve .
	drive frame.js "$ROOT/view?token=$TOKEN"
	[[ ! -e x ]]
}
