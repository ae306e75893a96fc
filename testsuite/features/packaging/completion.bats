#!/usr/bin/env bats
# Completion in bash, man pages, and --version.

load ../../helpers
load ../display/common

LIBRARY=/usr/share/bash-completion/bash_completion

# offers LINE: prints what Tab offers at the end of LINE, sorted, on one line.
offers() {
	# shellcheck disable=SC2016 # the inner shell expands these
	bash -c '
		. "$1" && . "$2"
		COMP_LINE=$3 COMP_POINT=${#3}
		read -ra COMP_WORDS <<<"${3//=/ = }"
		[[ $3 != *" " ]] || COMP_WORDS+=("")
		COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
		_mx mx 2>/dev/null
		printf "%s\n" "${COMPREPLY[@]}" | LC_ALL=C sort -u | paste -s -d " "
	' - "$LIBRARY" "$BUILD/completion/mx" "$1"
}

commands() {
	mx --help | sed -En 's/^  ([a-z]+) .*/\1/p'
}

@test "Tab offers commands, options, their values and experiments" {
	[[ -e $LIBRARY ]] || skip "needs bash-completion"
	small_experiment
	touch all.erg another.txt
	equal "$(offers 'mx d')" 'display doctor'
	equal "$(offers 'mx serve --max')" '--max-open= --max-upload='
	equal "$(offers 'mx serve --allow a')" a.er
	equal "$(offers 'mx collect --capture=p')" 'perf ptrace'
	equal "$(offers 'mx collect -w ')" 'off on'
	equal "$(offers 'mx collect -p hi -q basena')" basename
	equal "$(offers 'mx archive -q a')" 'a.er all.erg'
	equal "$(offers 'mx platform st')" 'start stop'
}

@test "Tab knows the commands of mx display and their arguments" {
	[[ -e $LIBRARY ]] || skip "needs bash-completion"
	small_experiment
	touch another.txt
	equal "$(offers 'mx display -callt')" -calltree
	equal "$(offers 'mx display -viewm ')" 'expert machine user'
	equal "$(offers 'mx display -export fo')" folded
	equal "$(offers 'mx display -export folded an')" another.txt
	equal "$(offers 'mx display -limit a')" ''
	equal "$(offers 'mx display -limit 5 a')" a.er
	equal "$(offers 'mx display -foreach second funct')" functions
	equal "$(offers 'mx display h')" html
	equal "$(offers 'mx display src -fu')" -func
}

@test "every command has a man page with all its options, which groff reads without a warning" {
	local command option page
	for command in $(commands) 'display src' 'display html'; do
		page=$(MANWIDTH=500 man --warnings --local-file "$BUILD/man/pages/mx-${command/ /-}.1" 2>warnings)
		[[ ! -s warnings ]] || fail "$command: $(<warnings)"
		contains "$page" "mx $command"
		# shellcheck disable=SC2086 # it may be two words
		for option in $(mx $command --help | grep -oE '^ {2,6}--?[a-z][a-z-]*'); do
			contains "$page" "$option"
		done
	done
	page=$(MANWIDTH=500 man --local-file "$BUILD/man/pages/mx-display.1")
	for option in $(rows -help | tr '|' ' '); do
		contains "$page" " -$option"
	done
	contains "$(man --local-file "$BUILD/man/pages/mx.1")" 'mx-collect(1)'
}

@test "every command gives the version, which is the Debian package's" {
	local command version
	version=$(sed -En '1s/^mx \((.*)\).*/mx \1/p' "$TOP/debian/changelog")
	for command in '' $(commands) 'display src' 'display html' 'platform start'; do
		# shellcheck disable=SC2086 # it may be none or two words
		equal "$(mx $command --version)" "$version"
	done
	run -0 mx collect -q /bin/echo --version
	contains "$output" coreutils
}

@test "the Debian package asks for every package that configure does" {
	local package
	for package in $(sed -n 's/^MX_NEED_.*\[\(.*\)\])$/\1/p' "$TOP/configure.ac") libunwind-dev; do
		grep -qwF -- "$package" "$TOP/debian/control" || fail "$package is not there"
	done
}
