#!/usr/bin/env bats
# The formats that keep each thread's samples in order.

load ../../helpers
load ../display/common
load viewers

# sandwich FILE: the table that speedscope shows when it has opened FILE, as shown_by_mx prints it.
sandwich() {
	echo "speedscope.loadFileFromBase64('$1', '$(base64 -w0 "$1")')" >load.js
	NODE_PATH=$VIEWERS node "$BATS_TEST_DIRNAME/await-page.js" "$(command -v chromium)" \
		"file://$VIEWERS/speedscope/dist/release/index.html#localProfilePath=$PWD/load.js&view=sandwich" \
		'tr:has-text("solve")' |
		sed 's/<tr/\n&/g' | sed -E 's/<[^>]*>/ /g; s/&lt;/</g; s/&gt;/>/g' |
		sed -En 's/^ *([0-9]+)\.00(ms|ns) \([^)]+\) +([0-9]+)\.00(ms|ns) \([^)]+\) +([^ ]+).*/\3 \1 \5/p' |
		sort
}

@test "speedscope has each thread's stacks in order of time" {
	small_experiment
	mx display -export speedscope out a.er
	diff - <(jq -c '.shared.frames as $frames | .activeProfileIndex, (.profiles[] |
		[.name, .unit, .endValue / 1e6, (.samples | map(map($frames[.].name) | join(";"))), (.weights | map(. / 1e6))])' out) <<'END'
1
["Process 1, Thread 1 (main)","nanoseconds",15,["main;outer;spin","main;outer;inner;spin","main;inner;spin","main;outer"],[1,2,4,8]]
["Process 2, Thread 2 (worker-1)","nanoseconds",64,["main;spin"],[64]]
["Process 1, Thread 3 (worker-2)","nanoseconds",48,["start;memcpy;fault","<Unsampled>"],[16,32]]
END
}

@test "speedscope shows mx's times" {
	needs node chromium
	needs_package playwright-core
	needs_package speedscope
	synthesize a.er <<-END
		process 1 app
		thread 1 0 main
		$(run_of 0 30 main solve solve spin)
		sample 30 7 0 main solve
		$(run_of 40 45 main spin)
		sample 50 100 -1 unsampled
		sample 900 3 0 main late
		end 1000
	END
	mx display -time_select 10ms-800ms -export speedscope out.json a.er
	equal "$(jq -c .profiles[0].weights out.json)" '[20000000,7000000,5000000,100000000]'
	diff <(shown_by_mx -time_select 10ms-800ms a.er) <(sandwich out.json)
}

@test "firefox has true times and weights, with rows that end a stack where the thread was idle" {
	synthesize a.er <<-'END'
		process 5 app
		thread 5 0 main
		sample 10 1 0 main spin
		sample 11 0.25 0 main
		sample 500.5 1 0 main spin
		raw events gc_pause 20000000 3000000 Young
		raw log mark 400000000 loaded
		process 5 exec
		thread 5 600 main
		sample 700 2 0 main
		event faults Faults count
		sample 701 30 0 main
		end 1000
	END
	mx display -export firefox out -time_select 300ms- -export firefox late -sort e.faults -export firefox faults a.er
	# shellcheck disable=SC2016 # jq's variable
	local markers='.shared.stringArray as $names | .threads[0].markers | [(.name | map($names[.])), .startTime, .endTime]'
	diff - <(jq -c '.threads[] | [.pid, .tid, (.samples | .weightType, .time, .weight, .stack)]' out faults
		jq -c "$markers" out late) <<'END'
["5","5","tracing-ms",[9,10,11,11.25,500.5],[0,1,0.25,0,1],[null,1,0,null,1]]
["5.2","5.2","tracing-ms",[698,700],[0,2],[null,0]]
["5","5","samples",[701],[30],[0]]
[["Young","loaded"],[20,400],[23,400]]
[["loaded"],[400],[400]]
END
}

@test "the Firefox Profiler shows mx's times" {
	needs node
	needs_package @firefox-devtools/profiler-cli
	small_experiment
	mx display -export firefox out.json a.er
	local profiler=$VIEWERS/.bin/profiler-cli thread
	export PROFILER_CLI_SESSION_DIR=$PWD/session
	# Its `load` would start this, and give up after half a second.
	"$profiler" --daemon "$PWD/out.json" --session test 3>&- &
	started $!
	# Asked before it listens, it takes the session for dead and removes it.
	eventually test -S session/test.sock
	eventually "$profiler" status --session test
	for thread in t-0 t-2; do
		"$profiler" thread functions --session test --thread $thread --json >$thread.json
	done
	local rows='.functions[] | "\(.selfSamples) \(.totalSamples) \(.name)"'
	diff <(shown_by_mx -thread_select /main/ a.er) <(jq -r "$rows" t-0.json | sort)
	diff <(shown_by_mx -thread_select /worker-2/ a.er) <(jq -r "$rows" t-2.json | sort)
}
