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

{
	for (end = 0; match(substr($0, end + 1), /^[ #+x-]*[0-9]+\./); end += RLENGTH) {
		end += RLENGTH
		points[end] = 1
		match(substr($0, end + 1), /^[0-9]*[ *]*/)
	}
	if (end && end < length($0) && (!name || end < name))
		name = end
}

END {
	printf "%spoints:", headings
	for (i = 1; i <= name; i++)
		if (i in points)
			printf " %d", i
	print "\nnames: " name
}
