# Completion for mx(1). All that it offers comes from the mx that is being typed.
# shellcheck shell=bash disable=SC2154 # _init_completion sets cur, prev, words and cword

# _mx_offer WORD...
_mx_offer() {
	local word
	for word; do
		[[ $word != "$cur"* ]] || COMPREPLY+=("$word")
	done
}

# _mx_help WORD...: with each option and its description on one line.
_mx_help() {
	ARGP_HELP_FMT=rmargin=1000 "$mx" "$@" --help 2>/dev/null
}

# _mx_option_specs WORD...: prints lines such as "-p --addpath=DIRECTORY" and "-H on|off".
_mx_option_specs() {
	_mx_help "$@" | sed -En '/^ {2,6}-/ { s/^ +//; s/  .*//; s/, / /; p }'
}

# Directories that are experiments end the word, and others lead on.
_mx_experiments() {
	local offered=("${COMPREPLY[@]}") path
	COMPREPLY=()
	_filedir '@(erg|er.*)'
	if ((${#COMPREPLY[@]} == 1 && ${#offered[@]} == 0)) && [[ -e ${COMPREPLY[0]}/experiment.json ]]; then
		printf -v path %q "${COMPREPLY[0]}"
		COMPREPLY=("$path")
		compopt +o filenames 2>/dev/null
	fi
	COMPREPLY+=("${offered[@]}")
}

# _mx_value SPEC: completes the value of an option, and fails if it takes none.
_mx_value() {
	local value=${1##*[ =]} choices
	[[ $value != -* && ($1 != *'[='* || $split == true) ]] || return 1
	case $value in
	PID) _pids ;;
	SIGNAL*) _signals ;;
	DIR*) _filedir -d ;;
	EXPERIMENT | NAME) _mx_experiments ;;
	FILE*) _filedir ;;
	*)
		mapfile -t choices < <(tr '|' '\n' <<<"$value" | grep -x '[a-z]\+')
		_mx_offer "${choices[@]}"
		;;
	esac
}

# _mx_spec_of OPTION: prints its line of specs.
_mx_spec_of() {
	local spec
	for spec in "${specs[@]}"; do
		[[ " ${spec//[=[]/ } " != *" $1 "* ]] || echo "$spec"
	done
}

_mx_display() {
	local answer
	mapfile -t answer < <("$mx" --complete-display "${words[@]:2:cword-2}" "$cur")
	_mx_offer "${answer[@]:1}"
	case ${answer[0]} in
	experiments) _mx_experiments ;;
	files) _filedir ;;
	esac
}

# After its options, mx collect takes a command with arguments of its own.
_mx_recorded_command() {
	local i spec offset
	for ((i = 2; i <= cword; i++)); do
		if [[ ${words[i]} == -- ]] && ((i < cword)); then
			((i++))
		elif [[ ${words[i]} == -* ]] || [[ $i == 2 && ${words[i]} == app && $cword != 2 ]]; then
			spec=$(_mx_spec_of "${words[i]}")
			[[ ${spec##*[ =]} == -* || ! $spec || ${words[i]} == *=* ]] || ((i++))
			continue
		fi
		# COMP_WORDS is also split at = and :, and so may have more words before this one.
		for ((offset = i; offset < COMP_CWORD; offset++)); do
			[[ ${COMP_WORDS[offset]} != "${words[i]}" ]] || break
		done
		_command_offset "$offset"
		return 0
	done
	return 1
}

_mx() {
	local cur prev words cword split mx=$1 command specs found spec
	_init_completion -s || return
	[[ $mx != \~/* ]] || mx=$HOME/${mx#\~/}
	if ((cword == 1)); then
		mapfile -t found < <(_mx_help | sed -En 's/^  ([a-z]+) .*/\1/p')
		_mx_offer "${found[@]}" --help --version
		return
	fi
	command=("${words[1]}")
	if ((cword > 2)) && [[ ${words[*]:1:2} == 'display src' ]]; then
		command+=(src)
	elif [[ ${words[1]} == display ]]; then
		_mx_display
		return
	fi
	mapfile -t specs < <(_mx_option_specs "${command[@]}")
	[[ ${words[1]} == collect ]] && _mx_recorded_command && return
	spec=$(_mx_spec_of "$prev")
	[[ $prev == -* && $spec ]] && _mx_value "$spec" && return
	[[ $split != true ]] || return
	if [[ $cur == -* ]]; then
		mapfile -t found < <(printf '%s\n' "${specs[@]}" --version | grep -oE -- '(^| )--?[[:alpha:]][[:alnum:]-]*=?' | tr -d ' ')
		_mx_offer "${found[@]}"
		[[ ${COMPREPLY[*]} != *= ]] || compopt -o nospace 2>/dev/null
		return
	fi
	spec=$(_mx_help "${command[@]}" | grep -iE '^(Usage|  or): ')
	case ${command[*]}:$spec in
	platform:*)
		mapfile -t found < <(sed -En 's/.*\[OPTION...\] ([a-z]+).*/\1/p' <<<"$spec")
		[[ " ${words[*]:2:cword-2} " == *' '@(start|mark|stop)' '* ]] || _mx_offer "${found[@]}"
		;;
	*EXPERIMENT*) _mx_experiments ;;
	*PID*) _pids ;;
	*OBJECT*) _filedir ;;
	esac
}

complete -F _mx mx
