# Reduces a table of metrics to its layout: its headings and captions, the columns of its decimal
# points, and the column in which its names begin.

{ sub(/ +$/, "") }

!in_rows {
	sub(/^(Source file|Object file|Load Object): .*/, substr($0, 1, 12))
	# gprofng prints the title of `functions` before that of `callers-callees`.
	if (/^Callers and callees/)
		headings = ""
	headings = headings $0 "\n"
	in_rows = /sec\./
	next
}

/^=+ / {
	sub(/No /, "")
	print
}

match($0, /^(##)?( *(\+|x )?[0-9]+\.[0-9]*)+ +\*?/) {
	for (i = 1; i <= RLENGTH; i++)
		if (substr($0, i, 1) == ".")
			points[i] = 1
	if (!name || RLENGTH < name)
		name = RLENGTH
}

END {
	printf "%spoints:", headings
	for (i = 1; i <= name; i++)
		if (i in points)
			printf " %d", i
	print "\nnames: " name
}
