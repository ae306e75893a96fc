# A build of 2,000 short compiler runs, or of MX_BENCH_BUILD_RUNS.
# shellcheck shell=bash disable=SC2154

mkdir build-runs
(cd build-runs && mx collect -q -O ../build time -o ../build.used -f '%U %S' \
	make -sj"$(nproc)" -f "$top/testsuite/workloads/build.mk" RUNS="${MX_BENCH_BUILD_RUNS:-2000}")
for ((run = 0; run < runs; run++)); do
	measure build.report mx display -functions build.er
done
row "build: total CPU time, s" "$(mx display -printmode json -limit 1 -functions build.er | jq '.rows[0]["i.totalcpu"]')" \
	rusage "$(awk '{ print $1 + $2 }' build.used)" "0.95 to 1.05"
row "build: time of the function list, s" "$(median build.report)" target 2 "< 1"
