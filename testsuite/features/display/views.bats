# shellcheck disable=SC2154 # bats's run sets stderr
load ../../helpers
load common

START='libc.so.6@start_thread libjli.so@JavaMain libjvm.so@call_helper stub@call_stub'
SHOWN='start_thread;JavaMain;call_helper;call_stub'

# maps FRAMES USER EXPERT MACHINE TIER
maps() {
	rm -rf a.er
	synthesize a.er <<<$'process 1 java\nthread 1 0 main\n'"sample 1 1 0 $1"$'\nend 2'
	shows -name short -export folded - -viewmode expert -export folded - \
		-viewmode machine -export folded - a.er <<<"$2 1000"$'\n'"$3 1000"$'\n'"$4 1000"
	selects 1 -filters "TIER == $5"
}

@test "Java frames are expanded, and the launcher is folded away" {
	maps "$START interpreted@A.main tier4@A.run+B.mid+C.leaf" \
		'A.main;A.run;B.mid;C.leaf' "$SHOWN;A.main;A.run;B.mid;C.leaf" "$SHOWN;Interpreter;A.run" 4
	maps 'interpreted@A.main' A.main A.main Interpreter 0
	equal "$(rows -functions a.er)" '<Total>|A.main(double[])'
	equal "$(rows -name mangled -functions a.er)" '<Total>|A.main([D)V'
}

@test "stubs, the JVM and what Java code calls count for the Java caller" {
	maps 'tier3@A.run stub@copy' A.run 'A.run;copy' 'A.run;copy' 3
	maps 'tier4@A.run libm.so.6@fmod' A.run 'A.run;fmod' 'A.run;fmod' -1
	maps 'interpreted@A.run libm.so.6@fmod' A.run 'A.run;fmod' 'Interpreter;fmod' -1
	maps 'tier4@A.run kernel@fault' A.run A.run 'A.run;fault' -1
	maps 'wrapper@T.sleep libjvm.so@JVM_Sleep libc.so.6@wait kernel@futex' \
		T.sleep 'T.sleep;JVM_Sleep;wait' 'T.sleep;JVM_Sleep;wait;futex' -1
}

@test "JNI code is shown with its kernel frames, up to where it enters the JVM" {
	local all='F.read;readBytes;read;sys_read'
	maps 'wrapper@F.read libjava.so@readBytes libc.so.6@read kernel@sys_read' "$all" "$all" "$all" -1
	maps 'interpreted-native@F.read libjava.so@readBytes' \
		'F.read;readBytes' 'F.read;readBytes' 'Interpreter;readBytes' -1
	all='F.call;upcall;jni_Call;call_stub;B.back'
	maps 'wrapper@F.call libx.so@upcall libjvm.so@jni_Call stub@call_stub tier1@B.back' \
		'F.call;upcall;B.back' "$all" "$all" 1
}

@test "the JVM's own threads are <JVM-System>" {
	maps 'libc.so.6@start_thread libjvm.so@compile libc.so.6@malloc kernel@fault' \
		'<JVM-System>' 'start_thread;compile;malloc' 'start_thread;compile;malloc;fault' -1
	maps 'truncated stub@copy' '<JVM-System>' '<Truncated-stack>;copy' '<Truncated-stack>;copy' -1
}

@test "truncated, frozen, unsampled and plain native stacks keep their frames" {
	local all='<Truncated-stack>;helper;A.run'
	maps 'truncated libjvm.so@helper tier2@A.run' '<Truncated-stack>;A.run' "$all" "$all" 2
	maps 'tier4@V.run stub@enter frozen tier4@A.top' 'V.run;<Frozen-frames>;A.top' \
		'V.run;enter;<Frozen-frames>;A.top' 'V.run;enter;<Frozen-frames>;A.top' 4
	maps unsampled '<Unsampled>' '<Unsampled>' '<Unsampled>' -1
	all='main;<Unknown>;fault'
	maps 'main unknown kernel@fault' "$all" "$all" "$all" -1
}

@test "clearing a new object is the allocating method's own time in expert mode" {
	local call='tier4@A.make stub@new_array libjvm.so@allocate'
	maps "$call libjvm.so@_ZNK17ObjArrayAllocator10initializeEPP12HeapWordImpl libc.so.6@memset kernel@fault" \
		A.make A.make 'A.make;new_array;allocate;ObjArrayAllocator::initialize;memset;fault' -1
	maps "$call" A.make 'A.make;new_array;allocate' 'A.make;new_array;allocate' -1
}

@test "user mode reads no symbols of the JVM or the launcher" {
	maps "$START tier4@A.run libjvm.so@helper" A.run "$SHOWN;A.run;helper" "$SHOWN;A.run;helper" -1
	rm a.er/archive/*
	shows -name short -export folded - a.er <<<'A.run 1000'
	run -0 --separate-stderr mx display -viewmode expert -header a.er
	contains "$stderr" libjvm.so
	contains "$(grep Warning: <<<"$output")" libjvm.so
}

@test "each stack token has its own view" {
	maps 'tier4@A.run+B.inlined libjvm.so@helper' \
		'A.run;B.inlined' 'A.run;B.inlined;helper' 'A.run;helper' -1
	selects 1 -filters 'FNAME("helper") SOME IN XSTACK && LEAF IN FNAME("B.inlined")'
	selects 1 -viewmode machine -filters 'FNAME("B\.inlined\(double\[\]\)") SOME IN USTACK'
	selects 1 -filters '(FNAME("A.run"), FNAME("helper")) ORDERED IN MSTACK'
	selects 1 -stack_select helper -viewmode expert
	selects 0 -stack_select helper
}

@test "code without a name is not the time of the Java method that calls it" {
	synthesize a.er <<-'END'
		process 100 java
		thread 100 0 main
		sample 100 1 0 interpreted@A.main tier4@A.call stub@downcall unknown
		end 200
	END
	shows -name short -export folded - a.er <<<'A.main;A.call;<Unknown> 1000'
}
