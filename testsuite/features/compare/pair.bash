# Two runs of a program that was rebuilt and renamed between them.
# shellcheck shell=bash

# parse grows, solve stays, legacy goes and fresh comes. Threads start in another order.
synthesize_pair() {
	synthesize a.er <<-END
		process 100 old
		thread 100 0 old
		$(run_of 0 1000 app.so.1@main app.so.1@parse)
		$(run_of 1000 1100 app.so.1@main app.so.1@legacy)
		thread 101 0 solver
		$(run_of 0 900 app.so.1@start libm.so.6.1@solve)
		end 1500
	END
	synthesize b.er <<-END
		process 200 new
		thread 200 0 new
		$(run_of 0 2 app.so.2@main app.so.2@fresh)
		$(run_of 2 1252 app.so.2@main app.so.2@parse)
		thread 201 0 logger
		sample 5 1 0 app.so.2@start
		thread 202 0 solver
		$(run_of 0 910 app.so.2@start libm.so.6.2@solve)
		end 1500
	END
}

setup_file() {
	cd "$BATS_FILE_TMPDIR" && synthesize_pair
}

# Gives the test its a.er and b.er.
pair() {
	ln -s "$BATS_FILE_TMPDIR"/[ab].er .
}

# marked ARGUMENTS...: the functions whose exclusive time is marked, on one line.
marked() {
	local report
	report=$(mx display -printmode json -compare on "${@:1:$#-2}" -functions "${@: -2}") ||
		no_number "the comparison failed" || return
	jq -r '[.rows[] | select(.["e.totalcpu.2.significant"]).name] | join("|")' <<<"$report"
}
