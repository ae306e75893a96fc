#!/usr/bin/env bats
# The manual is whole: its links lead somewhere, and its commands are the program's.

load ../../helpers

# links PAGE: prints the targets of its relative links.
links() {
	grep -oP '\]\(\K(?!https?:)[^)]+' "$1" || (($? == 1))
}

# anchors PAGE: prints those that GitHub makes of its headings.
anchors() {
	sed -En 's/^#+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'
}

@test "every link leads to a file and a heading" {
	local page link file checked=0
	cd "$TOP"
	for page in ./*.md docs/*.md docs/*/*.md; do
		for link in $(links "$page"); do
			file=${page%/*}/${link%%#*}
			[[ $link != '#'* ]] || file=$page
			[[ -e $file ]] || fail "$page: there is no $link"
			[[ $link != *'#'* ]] || grep -qxF "${link#*#}" <(anchors "$file") ||
				fail "$page: there is no heading for $link"
			checked=$((checked + 1))
		done
	done
	holds "$checked > 0"
}

@test "the index lists every page" {
	local page
	cd "$TOP/docs"
	for page in ./*.md ./*/*.md; do
		[[ $page == ./README.md ]] || grep -qF "](${page#./})" README.md || fail "$page is not listed"
	done
}

@test "every page that the source names exists" {
	local mentions mention
	cd "$TOP"
	mentions=$(grep -rIoE 'docs/[a-z/]+\.md' ./*.md NEWS Makefile.am mx.c \
		collect common completion display docs man scripts testsuite)
	for mention in $mentions; do
		[[ -e ${mention#*:} ]] || fail "there is no such page: $mention"
	done
}

@test "the page of commands is what their descriptors say" {
	"$TOP/man/make-commands" "$BUILD/mx" >commands.md
	diff "$TOP/docs/reference/commands.md" commands.md ||
		fail "run: man/make-commands build/mx >docs/reference/commands.md"
}
