#!/usr/bin/env bats
# Python frames, from one recording on each Python.
# shellcheck disable=SC2317 # on_each_python calls each test's check

load ../../helpers
load python

setup_file() {
	find_pythons
	record() {
		mx collect -q -p 0.5 -o tour "$PYTHON" -S "$BATS_TEST_DIRNAME/tour.py" >printed
		export_stacks tour.er -filters 'THRID IN TNAME("squeezer")' -export folded squeezer \
			-filters GIL -export folded held -filters 1 -stack_select lines -printmode csv \
			-outfile first-lines -thread_select /MainThread/ -lines \
			-outfile other-lines -thread_select '/рабочий thread/' -lines
	}
	on_each_python record
}

# line_of TEXT: its number in the workload.
line_of() {
	grep -n -- "$1" "$BATS_TEST_DIRNAME/tour.py" | cut -d: -f1
}

@test "Python and the C that it calls get the time that they took" {
	check() {
		output=$(<printed)
		has_time tour.er 'pure (mixed.py)' "$(printed pure)"
		has_time tour.er 'native (mixed.py)' "$(printed native)"
		has_stack_share user ';native;(.*;)?deflate' '>=85' ';halves;native[; ]'
		has_no_stack expert ';pure;.*deflate'
	}
	on_each_python check
}

@test "user mode folds the interpreter away, expert mode shows it, machine mode shows no Python" {
	check() {
		has_stack long '^<module> \(tour.py\);main \(tour.py\);halves \(tour.py\);pure \(mixed.py\) '
		has_no_stack user ';main;.*_PyEval_EvalFrameDefault'
		has_stack expert '^_start;.*;PyEval_EvalCode;(.*;)?<module>;(.*;)?halves;(.*;)?pure;_PyEval_EvalFrameDefault'
		has_stack machine '^_start;.*;_PyEval_EvalFrameDefault'
		has_no_stack machine '<module>|;halves|Interpreter;|JVM'
		near "$(weight user .)" "$(weight machine .)" 0.002
	}
	on_each_python check
}

@test "short chains that alternate never mix" {
	check() {
		has_stack user ';alternate;a1;a2'
		has_stack user ';alternate;b1;b2'
		grep -E '^<module>.*;[ab][123][; ]' user >chains
		run -1 grep -Ev ';alternate;(a1(;a2(;a3)?)?|b1(;b2(;b3)?)?)( |;[^ab]|;.[^123])' chains
	}
	on_each_python check
}

@test "functions that are made and freed in turn keep their names and files" {
	check() {
		[[ $(grep -Eo 'made([0-9]+) \(file\1.py\)' long | sort -u | wc -l) == 100 ]]
		[[ $(grep -Eo 'made[0-9]+ [^;]*\)' long | sort -u | wc -l) == 100 ]]
		[[ $(grep -Eo 'again[0-9]' user | sort -u | wc -l) == 4 ]]
		has_no_stack user ';even;(made.|again)[13579]|;odd;(made.|again)[02468]'
	}
	on_each_python check
}

@test "methods, inner functions, generators and coroutines have qualified names" {
	check() {
		local name
		for name in Base.__init__ Base.inherited Shape.area Shape.make 'methods.<locals>.inner' \
			'(decorate.<locals>.)?wrapper;Shape.decorated' 'methods.<locals>.relay;Shape.items' \
			'run;.*;methods.<locals>.task;Shape.wait'; do
			has_stack user "^<module>;main;methods;$name;spin[; ]"
		done
	}
	on_each_python check
}

@test "a cancelled coroutine is under those that await it, as far as Python links them" {
	check() {
		local loop='^<module>;main;cancellation;run;.*;Handle._run;'
		case $VERSION in
		3.8) has_stack user "$loop(.*;)?leaf;spin" ;;
		3.9)
			has_stack user '^<Truncated-stack>;(.*;)?mid;leaf;spin'
			has_no_stack user '^[^<].*;leaf;spin|_PyEval_EvalFrameDefault.*;leaf;spin'
			;;
		*)
			has_stack user "$loop(.*;)?top;mid;leaf;spin"
			has_stack expert ';Handle._run;_PyEval_EvalFrameDefault;.*;top;mid;leaf;(spin;)?_PyEval_EvalFrameDefault'
			;;
		esac
	}
	on_each_python check
}

@test "namesakes are told apart, and names may be in any script" {
	local first second
	first=$(line_of 'first lambda') second=$(line_of 'second lambda')
	check() {
		has_stack long "<lambda> \(tour.py:$first\);spin"
		has_stack long "<lambda> \(tour.py:$second\);spin"
		has_stack long ';<module> \(one/pkg/util.py\);spin'
		has_stack long ';<module> \(two/pkg/util.py\);spin'
		has_stack user ';größe;spin'
		has_stack user ';размер;spin'
		has_stack user ';𠀀;spin'
	}
	on_each_python check
}

@test "callbacks from C are in true call order" {
	check() {
		has_stack user '^<module>;main;callbacks;key;spin'
		has_stack expert ';callbacks;_PyEval_EvalFrameDefault.*;key;'
		has_stack user '^<module>;main;callbacks;(.*;)?ffi_call.*qsort.*;compare;spin'
	}
	on_each_python check
}

@test "a stack of 1,000 Python frames is whole" {
	check() {
		[[ $(grep -m1 '^<module>;main;descend;.*;spin' user | grep -o descend | wc -l) == 1001 ]]
	}
	on_each_python check
}

@test "time is on the right lines, in the first thread and in another" {
	local hot
	hot=$(line_of 'hot line')
	check() {
		local report
		for report in first-lines other-lines; do
			contains "$(grep -m1 'lines, line .*tour.py' "$report")" "line $hot in"
			contains "$(grep -m1 far.py "$report")" 'line 501 in'
		done
	}
	on_each_python check
}

@test "threads have their Python names, and samples say who had the GIL" {
	check() {
		has_stack squeezer '^Thread._bootstrap;Thread._bootstrap_inner;Thread.run;squeeze;.*deflate'
		if [[ $VERSION == *t ]]; then
			run -1 grep -E ';deflate[; ]|;pure' held
		else
			has_no_stack held ';deflate[; ]'
			within 2 "$(weight held ';pure[; ]')" "$(weight user ';pure[; ]')"
		fi
	}
	on_each_python check
}

@test "Python is a load object of its own, and is not taken for Java" {
	check() {
		run -0 mx display -objects -header tour.er
		contains "$output" '[Python code]'
		contains "$output" "Python ${VERSION%t}"
		# An mx that gets too little CPU for this interval rightly says so.
		lacks "$(grep -v 'to keep up' <<<"$output")" Warning
		absent tour.er pure -name short -filters 'TIER == 0'
		run ! mx display -warmup tour.er
		contains "$output" 'no HotSpot JVM'
	}
	on_newest_python check
}
