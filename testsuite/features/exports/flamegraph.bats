#!/usr/bin/env bats

load ../../helpers
load ../display/common
load viewers

# frames ARGUMENTS...: "X WIDTH Y NAME: NUMBERS; hue HUE" for each frame.
frames() {
	mx display "$@" | tr '\n' '|' | sed 's/|<svg/\n<svg/g; s/$/\n/' |
		sed -En 's/.* x="([0-9.]+)%" width="([0-9.]+)%" y="([0-9]+)".*<title>(.*)\|(.*)<\/title>.*hsl\(([0-9]+),.*/\1 \2 \3 \4: \5; hue \6/p'
}

@test "frames are as wide as their times, with callees by name" {
	small_experiment
	diff - <(frames -thread_select /main/ -export flamegraph - a.er | sed 's/; hue.*//') <<'END'
0.000 100.000 0 &lt;Total&gt;: 0.015 s, 100.00 % of the total; itself 0 s
0.000 100.000 18 main: 0.015 s, 100.00 % of the total; itself 0 s
0.000 26.667 36 inner: 0.004 s, 26.67 % of the total; itself 0 s
0.000 26.667 54 spin: 0.004 s, 26.67 % of the total; itself 0.004 s
26.667 73.333 36 outer: 0.011 s, 73.33 % of the total; itself 0.008 s
26.667 13.333 54 inner: 0.002 s, 13.33 % of the total; itself 0 s
26.667 13.333 72 spin: 0.002 s, 13.33 % of the total; itself 0.002 s
40.000 6.667 54 spin: 0.001 s, 6.67 % of the total; itself 0.001 s
END
	equal "$(frames -filters False -export flamegraph - a.er | sed 's/; hue.*//')" '0.000 100.000 0 &lt;Total&gt;: 0 s, 0.00 % of the total; itself 0 s'
}

@test "a comparison shows what grew, shrank, vanished and stayed" {
	side() {
		synthesize "$1" <<-END
			process 1 app
			thread 1 0 main
			$(run_of 0 "$2" grew)
			$(run_of 1000 "$((1000 + $3))" stayed)
			$(run_of 2000 "$((2000 + $4))" vanished)
			end 3000
		END
	}
	side a.er 200 195 200
	side b.er 600 200 0
	diff - <(frames -compare on -export flamegraph - a.er b.er | tail -n 3) <<'END'
0.000 60.000 18 grew: 0.200 s before, 0.600 s after: +0.400 s (+200.00 %); hue 4
60.000 20.000 18 stayed: 0.195 s before, 0.200 s after: +0.005 s (+2.56 %), within sampling error; hue 240
80.000 20.000 18 vanished: 0.200 s before, 0 s after: -0.200 s (-100.00 %); hue 212
END
}

@test "past the limit, the narrowest frames are left out and counted" {
	synthesize a.er <<-END
		process 1 app
		thread 1 0 main
		$(seq -f 'sample 1 1 0 main f%.0f*1000' 60)
		sample 2 2 0 main z*3
		end 3
	END
	mx display -export flamegraph out a.er
	equal "$(grep -c '<rect' out) $(grep -c '<title>z$' out)" '25000 3'
	grep -q 'The 35005 narrowest frames are left out' out
}

@test "a browser shows tooltips, zooms and searches, whatever the names" {
	needs chromium
	synthesize a.er <<-'END'
		process 1 app
		thread 1 0 main
		sample 1 300 0 main solve solve spin
		sample 2 100 0 main solve 'f(int)'
		sample 3 600 0 main idle
		sample 4 0.01 0 '</title><script>alert("x&")</script>]]>' 'имя\n\033[31m\377\357\277\277'
		end 5
	END
	cp "$BATS_TEST_DIRNAME/visitor.js" .
	mx display -export flamegraph - a.er | sed '$s/^/<script href="visitor.js"\/>/' >out.svg
	diff - <(browse "file://$PWD/out.svg" | sed -n 's/^saw //p') <<'END'
&lt;Total&gt;=100 main=100 idle=60 solve=40 f(int)=10 solve=30 spin=30
solve · 0.400 s, 40.00 % of the total; itself 0 s
&lt;Total&gt;=100 main=100 solve=100 f(int)=25 solve=75 spin=75
2: 40.00 % matched
2: 90.00 % matched
1: 10.00 % matched
&lt;Total&gt;=100 main=100 idle=60 solve=40 f(int)=10 solve=30 spin=30
END
}
