# Compares mx's compilations (id, tier, osr, seconds, invalidated) with the output of
# -XX:+PrintCompilation in that run, up to "finished". The JVM's clock starts later than the
# experiment's, so times are compared after taking off the commonest difference.

FNR == NR {
	recorded[$1] = $2 " " $3
	time[$1] = $4 * 1000
	invalidated[$1] = $5 != "null"
	next
}

/finished/ { exit }
!match($0, /^ *[0-9]+ +[0-9]+ ..... +[0-4] +[^ ]+::/) { next }
/SKIPPED/ { delete printed[$2]; next }
/made not entrant/ { not_entrant++; found += invalidated[$2]; next }
/made zombie/ { next }

{
	count = split(substr($0, 1, RLENGTH), words, " ")
	printed[$2] = words[count - 1] " " ($3 ~ /^%/ ? "true" : "false")
	start[$2] = $1
}

END {
	for (id in printed) {
		total++
		if (recorded[id] != printed[id])
			continue
		right++
		difference[id] = int(time[id] - start[id])
		if (++votes[difference[id]] > votes[offset])
			offset = difference[id]
	}
	for (id in difference)
		on_time += difference[id] - offset <= 50 && offset - difference[id] <= 50
	printf "printed %d\nright %d\non_time %d\noffset_ms %d\n", total, right, on_time, offset
	printf "not_entrant %d\ninvalidated %d\n", not_entrant, found
}
