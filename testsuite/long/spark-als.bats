#!/usr/bin/env bats
# Runs alone: it compares how much of the machine two runs use.
# Spark's ALS with one worker thread and with two. Needs conda-forge's pyspark in $MX_JDK_CACHE/spark.

load ../features/usage/usage

SPARK=${MX_JDK_CACHE:-/var/cache/mx}/spark

# als THREADS: records the job into local-THREADS.er.
als() {
	mx collect -q --platform -p 5 -o "local-$1" "$SPARK_HOME/bin/spark-submit" --master "local[$1]" \
		--conf spark.ui.enabled=false --conf spark.driver.host=127.0.0.1 \
		--conf spark.driver.bindAddress=127.0.0.1 --conf spark.local.dir="$PWD" \
		"$BATS_TEST_DIRNAME/spark-als.py" 8 >"local-$1.out" 2>"local-$1.err" 3>&- ||
		fail "$(tail -n 30 "local-$1.err")"
}

setup_file() {
	local homes=("$SPARK"/lib/python3*/site-packages/pyspark)
	JAVA_HOME=$("$TOP/scripts/find-jdks" 21 || "$TOP/scripts/find-jdks" 17) || return 0
	[[ -d ${homes[0]} ]] || return 0
	export SPARK_HOME=${homes[0]} PYSPARK_PYTHON=$SPARK/bin/python SPARK_LOCAL_IP=127.0.0.1
	export JAVA_HOME SPARK_LOCAL_HOSTNAME=localhost HOME=$BATS_FILE_TMPDIR
	cd "$BATS_FILE_TMPDIR" && als 1 && als 2
}

setup() {
	cd "$BATS_FILE_TMPDIR" || return
	[[ -e local-1.er ]] || skip "needs pyspark in $SPARK, and JDK 17 or 21"
}

# solving EXPERIMENT: the seconds from the first in which ALS solves to the last, both left out.
solving() {
	mx display -printmode json -stack_select 'ALS.*computeFactors' -seconds "$1" |
		jq -r '[.rows[].second | numbers] | "\(min + 1)s-\(max)s"'
}

@test "the job is unharmed" {
	equal "$(cat local-1.out local-2.out)" $'users 8000\nusers 8000'
}

@test "compare shows that two threads use more of the CPUs than one" {
	(($(nproc) > 1)) || skip "needs two CPUs"
	local report others
	report=$(mx display -printmode json -compare delta -platform local-1.er local-2.er)
	mx display -compare delta -platform local-1.er local-2.er >&3
	others=$(jq --argjson own "$(total local-1.er)" '(.rows[] | select(.name == "cpu.in_use") |
		.["mean.1"]) - $own / .verdicts[0].recorded' <<<"$report")
	holds "$others < 0.2" 2>/dev/null || skip "others kept $others CPUs busy"
	holds "$(jq '.rows[] | select(.name == "cpu.in_use")["mean.2.delta"]' <<<"$report") > 0.1"
	# The JIT compiler fills a second CPU at the start of either run.
	holds "$(figures cpu.in_use -time_select "$(solving local-2.er)" -platform local-2.er | cut -d' ' -f1) > \
		$(figures cpu.in_use -time_select "$(solving local-1.er)" -platform local-1.er | cut -d' ' -f1) + 0.2"
}

@test "the busiest second leads to named JVM stacks" {
	local second stacks
	second=$(mx display -printmode json -platform local-2.er | jq -r '.verdicts[0].busiest_second')
	contains "$(mx display -platform local-2.er)" "mx display -time_select $second -calltree local-2.er"
	stacks=$(folded local-2.er -time_select "$second")
	mx display -time_select "$second" -limit 12 -functions local-2.er >&3
	grep -Eq ';(org\.apache\.spark|java\.lang)\.' <<<"$stacks"
	holds "$(or_zero share local-2.er '<Unknown>' -time_select "$second") < 5"
	holds "$(or_zero share local-2.er '<Truncated-stack>' -time_select "$second") < 10"
}
