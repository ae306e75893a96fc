#!/usr/bin/env bats
# The largest process of `statistics`, whose peak no reading need meet.

load ../../helpers
load ../display/common

largest() {
	mx display -printmode json "$@" -statistics a.er | jq '.rows[0].peak_resident_kib / 1024'
}

@test "a peak between two readings, or after the last, counts for its own time" {
	synthesize a.er <<-'END'
		process 100 app
		thread 100 0 main
		sample 100 1 0 main
		raw events usage 1000000000 0 0 1048576 0 0 1 2097152
		raw events usage 2000000000 0 0 1048576 0 0 1 52428800
		raw events usage 3000000000 0 0 3145728 0 0 1 52428800
		raw events usage 4000000000 0 0 0 0 0 1 0
		raw log end 4000000000 0 0 1 1 104857600
	END
	equal "$(largest -time_select 0-1s) $(largest -time_select 1s-2s) $(largest -time_select 2s-3s)" '2 50 3'
	equal "$(largest -time_select 3s-) $(largest)" '100 100'
}

@test "a program's last moment is seen" {
	needs_plain_build "the copy of mx that starts the program is large"
	compile peak.c
	mx collect -q -O a ./peak 1 1 1 1 64
	near "$(largest)" 66 4
}
