# Describes for testsuite/tools/synthesize an experiment with every kind of record and of frame.
# shellcheck shell=bash source-path=SCRIPTDIR
# shellcheck source=../features/traces/traced.bash
source "$(dirname "${BASH_SOURCE[0]}")/../features/traces/traced.bash"

cat <<-END
	event waitlock 'Lock Wait Time' ns
	event waitio 'I/O Wait Time' ns
	event waitsleep 'Sleep Time' ns
	event waitcpu 'CPU Wait Time' ns
	event waitother 'Other Wait Time' ns
	$(heap_events && io_events && sync_events)
	event totalcpu
	process 100 app
	thread 100 0 main
	switch 0 running
	switch 100 blocked
	switch 900 runnable 101
	switch 910 running
	sample 50 100 0 main work parse
	sample 950 90 0 main main libc.so.6@memcpy kernel@fault
	sample 1500 20 -1 unsampled
	sample 1600 5 1 truncated unknown _ZN4pool4takeEv
	span all 10 1900
	span task 20 90 task
	label 'mutex 0x4040 _ZN4pool5queueE+8'
	$(weigh 500 'main libc.so.6@pthread_join' waitlock 810 sync 300 syncn 30)
	label '16 - 64 B'
	$(blocks alloc 200 1 10 32 'main work' && blocks leak 200 1 2 32 'main work')
	$(weigh 300 'main work' heappeakbytes 320)
	raw events heap 300000000 320
	raw events heap 400000000 64
	exit 2000
	thread 101 10 worker-1 pool
	switch 10 runnable 100
	switch 20 running
	switch 30 blocked
	switch 700 running
	label /etc/hosts
	$(transfers read 300 2 4 4096 1 'work load' && transfers write 400 2 1 10 2 work)
	label
	$(weigh 300 'work libc.so.6@read' waitio 570 waitcpu 110 totalcpu 200)
	exit 900
	raw events usage 1000000000 200000000 10000000 4096000 30 1 2
	raw events usage 2000000000 400000000 20000000 8192000 60 1 1
	raw events process_end 2000000000
	raw loadmap map 0 4096 4096 1 0
	raw loadmap unmap 10 4096 4096
	process 200 java
	method A.hot 400
	compile 1 3 95 100 A.hot
	compile 2 4 150 200 A.main osr
	trap 2 900 class_check maybe_recompile A.hot 9
	compile 3 4 950 960 A.main
	raw jitmap option TieredStopAtLevel 4
	raw jitmap option archive_used 0
	raw events jit 100000000 1 2 4096 8192 0
	raw events jit 200000000 0 0 8192 8192 1
	raw events safepoint 1050000000 200000000 ThreadDump 100000000
	raw jitmap code_end 950000000 1000001
	raw jitmap code_copy 1000001 0
	raw events gc_pause 700000000 5000000 Full 1000
	raw jitmap code 100000000 77 4 65536 256 JS:~run 0 0 0 0 0 0
	raw jitmap code 300000000 78 5 65600 256 other 0 0 0 0 0 0
	raw jitmap method 90 2 '' Base.sort 12 /src/busy.py
	raw jitmap scope 90 0 90 4 13
	raw jitmap code 0 79 6 0 0 Python 0 0 0 0 0 1
	thread 200 0 main main
	$(seq -f 'sample %g 10 0 libjvm.so@JavaMain stub@call_stub interpreted@A.main:3 code1@A.hot:9' 0 30 300)
	$(seq -f 'sample %g 10 1 frozen code2@A.main+A.hot wrapper@A.read' 1000 100 2500)
	$(seq -f 'sample %g 50 1 code3@A.main+A.hot:9 stub@vtable' 1050 200 2500)
	$(for at in $(seq 0 100 2500); do echo "span request $at $((at + (at < 1500 ? 20 : 80)))"; done)
	raw events refusal 960000000 3 11 A::hot 'too big'
	sample 1060 10 1 code3@A.main:4 code1@A.hot
	sample 890 5 1 code2@A.main+A.hot:9 stub@trap libjvm.so@Deoptimization::uncommon_trap
	thread 201 0 'C2 CompilerThread0'
	subject A.main
	sample 160 30 0 libjvm.so@CompileBroker::compiler_thread_loop libjvm.so@C2Compiler::compile_method
	subject
	raw stacks frame 900 0 0 65700 0
	raw stacks frame 901 2 79 0 90
	raw stacks stack 900 900 900
	raw stacks stack 901 1 901
	raw samples sample 400000000 901 1000000 0 0 0 1
	raw log period 1000000000
	raw log mark 1200000000 start
	raw log state 1300000000 1 1000000
	raw log state 1400000000 0 2000000
	raw log lost 1500000000 2 1
	raw log note 0 0 2 'Java 17, HotSpot 17'
	end 3000
END
