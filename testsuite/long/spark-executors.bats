#!/usr/bin/env bats
# Spark's executors, started as the guide to clusters says.

load ../helpers

@test "two Spark executors show named stacks in one report" {
	local spark=${MX_JDK_CACHE:-/var/cache/mx}/spark
	[[ -x $spark/bin/spark-submit ]] || skip "there is no pyspark in $spark"
	JAVA_HOME=$("$TOP/scripts/find-jdks" 21 || "$TOP/scripts/find-jdks" 17) || skip "needs JDK 17 or 21"
	SPARK_HOME=$("$spark/bin/python3" -c 'import pyspark; print(pyspark.__path__[0])')
	export JAVA_HOME SPARK_HOME SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_DIRS=$PWD SPARK_SCALA_VERSION=2.13
	export PYSPARK_PYTHON=$spark/bin/python3
	mkdir -p wrapper/bin home
	ln -s "$SPARK_HOME"/* home
	sed -n '/^    #!/,/^    exec/s/^    //p' "$TOP/docs/tasks/clusters.md" >wrapper/bin/java
	chmod +x wrapper/bin/java
	cat >job.py <<-'END'
		import time
		from pyspark.sql import SparkSession
		spark = SparkSession.builder.getOrCreate()
		while spark.sparkContext._jsc.sc().getExecutorMemoryStatus().size() < 3:
		    time.sleep(0.1)
		spark.range(4_000_000, numPartitions=8).selectExpr("sum(crc32(sha2(string(id), 256)))").show()
		spark.stop()
	END
	SPARK_HOME=$PWD/home run -0 home/bin/spark-submit --master 'local-cluster[2,1,1024]' \
		--conf spark.ui.enabled=false --conf spark.driver.host=127.0.0.1 \
		--conf "spark.executorEnv.JAVA_HOME=$PWD/wrapper" \
		--conf "spark.executorEnv.REAL_JAVA=$JAVA_HOME/bin/java" \
		--conf "spark.executorEnv.PROFILES=$PWD" job.py
	for rank in 0 1; do
		eventually flock --shared --nonblock "executor.$rank.er" true
	done

	run -0 --separate-stderr mx display -printmode json -thread_select '/task launch/' \
		-stack_select 'org.apache.spark.executor.Executor.TaskRunner.run.*' -group rank/class executor.*.er
	jq -e '[.rows[] | select(.depth == 2 and (.name | test("^org.apache.spark")))["by.rank"]] | unique ==
		["Rank 0", "Rank 1"]' <<<"$output"
	for rank in 0 1; do
		folded "executor.$rank.er" -name short | grep -q 'TaskRunner.run;.*GeneratedIterator.*MessageDigest'
		holds "$(or_zero share "executor.$rank.er" '<Truncated-stack>') < 3"
	done
}
