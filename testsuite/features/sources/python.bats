#!/usr/bin/env bats
# Python sources are judged against the run.

load ../../helpers
load sources

SPIN='spin (job.py)'

# record_job NAME [LAST LINE]
record_job() {
	[[ -x /usr/bin/python3 ]] || skip "needs Python"
	cat >job.py <<-END
		import mxapi, os, time
		def spin():
		    while time.process_time() < 0.15: pass # of $1
		mxapi.resume(), mxapi.resume() # mx has found Python when it has answered twice
		${2:-}
		spin()
	END
	PYTHONPATH=$TOP/collect/api/python mx collect -q -p hi -o "$1" -a usedsrc /usr/bin/python3 -BS job.py
}

@test "a file that changed during the run is archived with its warning" {
	record_job one 'time.sleep(0.02); os.utime(__file__)'
	rm job.py
	warns 'job.py was changed during the run' -source "$SPIN" one.er
	contains "$output" 'pass # of one'
}

@test "each experiment keeps its version, and their sum says that they differ" {
	record_job one
	record_job two
	rm job.py
	reads 'pass # of one' -source "$SPIN" one.er
	reads 'pass # of two' -source "$SPIN" two.er
	warns 'two.er ran another version of' -source "$SPIN" one.er two.er
	warns 'one.er ran another version of' -compare on -source "$SPIN" one.er two.er
	contains "$output" 'pass # of two'
}

@test "a comparison shows the last side's directory" {
	mkdir old new
	(cd old && record_job ../one)
	(cd new && record_job ../two)
	warns "different versions of $PWD/new/job.py" -compare on -source "$SPIN" one.er two.er
	contains "$output" 'pass # of ../two'
}

@test "a comparison shows the last side's text also if only the baseline is archived" {
	record_job one
	record_job two
	rm two.er/archive/source.*
	warns 'one.er ran another version of' -compare on -source "$SPIN" one.er two.er
	contains "$output" 'pass # of two'
}
