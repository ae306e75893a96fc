# Compares async-profiler's folded stacks, in samples, with mx's, in microseconds at 1 kHz.
# Prints the 20 hottest Java methods: the difference in standard errors, both counts, the name.

{
	tool = FNR == NR ? "async" : "mx"
	samples = tool == "async" ? $NF : $NF / 1000
	sub(/ [0-9]+$/, "")
}

# The time that async-profiler itself takes is in mx's samples alone.
tool == "mx" && /Profiler::|PerfEvents::|__restore_rt/ { next }

{
	for (i = split($0, frames, ";"); i > 0; i--) {
		name = frames[i]
		if (tool == "async" ? sub(/_\[[01ij]\]$/, "", name) : name ~ /^[^:( ]+\.[^:( ]+\(/ && sub(/\(.*/, "", name)) {
			count[tool, name] += samples
			total[tool] += samples
			both[name] += samples
			break
		}
	}
}

END {
	for (rank = 1; rank <= 20; rank++) {
		hottest = ""
		for (name in both)
			if (hottest == "" || both[name] > both[hottest])
				hottest = name
		pooled = both[hottest] / (total["async"] + total["mx"])
		error = sqrt(pooled * (1 - pooled) * (1 / total["async"] + 1 / total["mx"]))
		z = (count["mx", hottest] / total["mx"] - count["async", hottest] / total["async"]) / error
		printf "%.2f %d %d %s\n", z < 0 ? -z : z, count["mx", hottest], count["async", hottest], hottest
		delete both[hottest]
	}
}
