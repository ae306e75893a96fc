# Loaded by every bats file: `load ../../helpers`. Each test starts in its own empty directory.
# shellcheck shell=bash disable=SC2016 # jq and perl expand these

bats_require_minimum_version 1.5.0

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=${MX_BUILD:-$TOP/build}
WORKLOADS=$TOP/testsuite/workloads
export TOP BUILD WORKLOADS
PATH=$BUILD:$PATH
unset DEBUGINFOD_URLS

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export HOME=$BATS_TEST_TMPDIR
}

# fail MESSAGE
fail() {
	echo "$*" >&2
	return 1
}

# contains TEXT PART
contains() {
	[[ $1 == *"$2"* ]] || fail "'$2' is not in: $1"
}

# lacks TEXT PART
lacks() {
	[[ $1 != *"$2"* ]] || fail "'$2' is in: $1"
}

# calculate EXPRESSION: prints its value. It has numbers, C's operators, ^, sqrt, log and exp. What a
# failed $(...) leaves in place of a number, be it nothing, is refused, and so is a division by zero.
calculate() {
	perl -e '
		$_ = $ARGV[0];
		my $operand = qr/(\s*(-?(sqrt|log|exp)?\(|!))*\s*-?\d*\.?\d+(e[-+]?\d+)?(\s*\))*\s*/i;
		/^$operand(([-+*\/%^?:<>]|[<>=!]=|&&|\|\|)$operand)*$/ or die "a number is missing in: $_\n";
		s/\^/**/g, s/--/- -/g, s/(?<![\d.])0+(?=\d)//g;
		my $value = eval;
		defined $value or die "cannot calculate $ARGV[0]: $@";
		print $value + 0, "\n"' -- "$1"
}

# holds EXPRESSION: a condition on numbers, as for calculate.
holds() {
	local value
	value=$(calculate "$1") || return
	[[ $value != 0 ]] || fail "false: $1"
}

# near VALUE EXPECTED TOLERANCE
near() {
	holds "($1) - ($2) <= ($3) && ($2) - ($1) <= ($3)"
}

# within PERCENT VALUE EXPECTED: for what is counted, such as a total. has_time is for what is sampled.
within() {
	near "$2" "$3" "($3) * $1 / 100"
}

# no_number MESSAGE: fails, and prints what no check takes for a number, as $(...) drops the status.
no_number() {
	echo "[$*]"
	fail "$*"
}

# is_real_name FUNCTION: whether mx or a workload has it.
is_real_name() {
	if [[ $1 == '<'*'>' ]]; then
		grep -qF -- "$1" "$BUILD/mx"
		return
	fi
	local word=${1%%[ (]*}
	word=${word##*[.:]}
	grep -rqwF --exclude='*.bats' --exclude='*.bash' -- "$word" "$BATS_TEST_DIRNAME" "$WORKLOADS" ||
		grep -qF "def $word(" "$BATS_TEST_FILENAME"
}

# from_functions JQ EXPERIMENT FUNCTION [DISPLAY ARGUMENTS...]: prints what the jq program makes of the
# list of functions. In it, own(METRIC) is the function's value and of(NAME; METRIC) another's or 0.
# With WITH_SUMMARY set, `input` is the summary, and its `worth` the effective number of samples, which
# is less than their count where weights differ. Fails if the function has no row, unless under or_zero.
from_functions() {
	local reports value
	reports=$(mx display -printmode json "${@:4}" -functions ${WITH_SUMMARY:+-summary} "$2") ||
		no_number "mx display ${*:4} failed on $2" || return
	[[ ! ${MAY_LACK_ROW:-} ]] || is_real_name "$3" || no_number "no workload has $3" || return
	value=$(jq -nr --arg name "$3" --arg optional "${MAY_LACK_ROW:-}" '
		def rows($name): [.rows[] | select(.name == $name or (.name | startswith($name + "(")))];
		def of($name; $metric):
			if .rows[0] | has($metric) then [rows($name)[][$metric]] | add // 0
			else error("no metric \($metric)") end;
		def own($metric):
			if $optional != "" or any(rows($name)[]; .[$metric]) then of($name; $metric)
			else error("no \($metric) for \($name)") end;
		def worth:
			.quality[0] as $q | .rows[0].totalcpu as $cpu |
			if ($q.margin // 100) >= 100 then $q.samples // 0
			else pow(98 * ($cpu - $q.unsampled) / ($q.margin * $cpu - 100 * ($q.unsampled + $q.truncated)); 2) end;
		input | '"$1" <<<"$reports" 2>&1) || no_number "$2 ${*:4}: ${value#*): }" || return
	echo "$value"
}

# metric EXPERIMENT METRIC FUNCTION [DISPLAY ARGUMENTS...]
metric() {
	from_functions "own(\"$2\")" "$1" "${@:3}"
}

# total EXPERIMENT [DISPLAY ARGUMENTS...]
total() {
	metric "$1" i.totalcpu '<Total>' "${@:2}"
}

# inclusive EXPERIMENT FUNCTION [DISPLAY ARGUMENTS...]
inclusive() {
	metric "$1" i.totalcpu "${@:2}"
}

# share EXPERIMENT FUNCTION [DISPLAY ARGUMENTS...]: its inclusive percentage of the total.
share() {
	from_functions '100 * own("i.totalcpu") / of("<Total>"; "i.totalcpu")' "$@"
}

# of_sampled COMMAND...: runs one that ends in display arguments on only what samples saw.
# It hides the warning that they saw everything.
of_sampled() {
	local filter='!(LEAF IN FNAME("<Unsampled>|<Kernel>"))' words=()
	while (($#)); do
		if [[ $1 == -filters ]]; then
			filter="($2) && $filter"
			shift
		else
			words+=("$1")
		fi
		shift
	done
	"${words[@]}" -filters "$filter" 2>/dev/null
}

# sampled_share EXPERIMENT FUNCTION [DISPLAY ARGUMENTS...]
sampled_share() {
	of_sampled share "$@"
}

# or_zero COMMAND...: in it a function without a row has 0, provided that the name is a real one.
or_zero() {
	MAY_LACK_ROW=1 "$@"
}

# absent EXPERIMENT FUNCTION [DISPLAY ARGUMENTS...]: it has no time.
absent() {
	holds "$(or_zero inclusive "$@") == 0" || fail "$2 is not absent from $1"
}

# quality EXPERIMENT KEY [DISPLAY ARGUMENTS...]: that figure of the summary.
quality() {
	mx display -printmode json "${@:3}" -summary "$1" 2>/dev/null |
		jq -er --arg key "$2" '.quality[0][$key] // empty' || no_number "$1 has no $2"
}

# effective_samples EXPERIMENT [DISPLAY ARGUMENTS...]
effective_samples() {
	WITH_SUMMARY=1 from_functions 'input | worth' "$1" '<Total>' "${@:2}"
}

# The checks below fail by chance once in a million runs. A BOUND is an expression, which may follow
# >= or <=. It states the truth, with no allowance for chance: that comes from the number of samples.
# They also fail if the samples are too few to tell, which takes 14 expected ones.

# has_proportion COUNT TRIALS BOUND [UNSEEN]: in percent. The count may lack UNSEEN percent.
has_proportion() {
	local count trials low=- high=-
	count=$(calculate "$1") && trials=$(calculate "$2") || return
	[[ $3 == '<='* ]] || low=$(calculate "((${3#>=}) - ${4:-0}) / 100") || return
	[[ $3 == '>='* ]] || high=$(calculate "(${3#<=}) / 100") || return
	"$TOP/testsuite/tools/binomial" "$count" "$trials" "$low" "$high"
}

# has_count COUNT BOUND [UNSEEN]: of rare events. Among many trials their number is Poisson's.
has_count() {
	local relation=${2%%[^<>=]*}
	has_proportion "$1" 1e8 "$relation(${2#"$relation"}) / 1e6" "(${3:-0}) / 1e6"
}

# has_share EXPERIMENT FUNCTION BOUND [DISPLAY ARGUMENTS...]: its inclusive percentage of what was
# sampled, of which it may lack what full buffers lost. With <= it needs no row.
has_share() {
	local figures count samples lost WITH_SUMMARY=1 MAY_LACK_ROW=
	[[ $3 != '<='* ]] || MAY_LACK_ROW=1
	figures=$(of_sampled from_functions 'input as $summary | ($summary | worth) as $samples |
		"\($samples * own("i.totalcpu") / of("<Total>"; "i.totalcpu")) \($samples) " +
		"\($summary.quality[0] | .lost_samples * $samples / .samples)"' \
		"$1" "$2" "${@:4}") || fail "$figures" || return
	read -r count samples lost <<<"$figures"
	has_proportion "$count" "$samples + $lost" "$3" "100 * $lost / ($samples + $lost)" ||
		fail "$2 has $count of $samples samples in $1, and not $3 %; $lost were lost"
}

# has_time EXPERIMENT FUNCTION BOUND [DISPLAY ARGUMENTS...]: its inclusive seconds, of which it may
# lack what no sample saw. With <= it needs no row.
has_time() {
	local figures seconds unseen interval relation=${3%%[^<>=]*} WITH_SUMMARY=1 MAY_LACK_ROW=
	[[ $3 != '<='* ]] || MAY_LACK_ROW=1
	figures=$(from_functions '(input | worth) as $samples |
		(of("<Unsampled>"; "e.totalcpu") + of("<Kernel>"; "e.totalcpu")) as $unseen |
		"\(own("i.totalcpu")) \($unseen) \((of("<Total>"; "i.totalcpu") - $unseen) / $samples)"' \
		"$1" "$2" "${@:4}") || return
	read -r seconds unseen interval <<<"$figures"
	has_count "$seconds / $interval" "$relation(${3#"$relation"}) / $interval" "$unseen / $interval" ||
		fail "$2 has $seconds s in $1, and not $3; a sample is $interval s, and $unseen s were not seen"
}

# among REGEX: prints a filter for the stacks that have such a function.
among() {
	echo "FNAME(\"($1)( .*)?\") SOME IN STACK"
}

# enough_samples COUNT EXPERIMENT COMMAND... LENGTH: the command records a run of that length. A busy
# machine leaves mx fewer samples, and then the run is made longer, up to 64 times. If AMONG is set,
# only the samples in those functions count.
enough_samples() {
	local first=${*: -1} times=1 samples
	while "${@:3:$#-3}" "$(calculate "$first * $times")" || return; do
		samples=$(effective_samples "$2" ${AMONG:+-filters "$(among "$AMONG")"} 2>/dev/null)
		samples=$(calculate "$samples") || return
		((${samples%.*} < $1)) || return 0
		((times < 64)) || fail "$2 has only $samples samples" || return
		times=$((times * (${samples%.*} * 2 < $1 ? 4 : 2)))
		times=$((times < 64 ? times : 64))
	done
}

# unsampled_share EXPERIMENT: the percentage of <Unsampled>, but for what full buffers lost while mx
# had no CPU.
unsampled_share() {
	local lost
	lost="$(quality "$1" lost_samples) * $(jq .settings.interval_ns "$1/experiment.json") / 1e9"
	calculate "$(or_zero share "$1" '<Unsampled>') - 100 * $lost / $(total "$1")" ||
		no_number "$1 has no total"
}

# folded EXPERIMENT [DISPLAY ARGUMENTS...]: prints its stacks.
folded() {
	mx display "${@:2}" -export folded - "$1"
}

# printed KEY: the word after KEY in the output of the last `run`.
printed() {
	# shellcheck disable=SC2154
	awk -v key="$1" '$1 == key { print $2; found = 1 } END { exit !found }' <<<"$output" ||
		no_number "no $1 was printed"
}

# spun [LINE]: the time that spin.c, run with SPUN=spun, has noted there, or else last. A VM may charge
# a stall of its own to a start, so that is not the time that it was asked to use.
spun() {
	sed -n "${1:-\$}p" spun | grep . || no_number "spin has noted no time"
}

# compile SOURCE [FLAGS...]: builds a workload, beside the test or a shared one, in this directory.
compile() {
	local source=$BATS_TEST_DIRNAME/$1 compiler=cc
	[[ -e $source ]] || source=$WORKLOADS/$1
	[[ $1 == *.cc ]] && compiler=c++
	"$compiler" -O2 -g -fomit-frame-pointer -fno-optimize-sibling-calls -fno-ipa-icf -pthread \
		-I"$WORKLOADS" -o "${1%.*}" "$source" "${@:2}"
}

# eventually COMMAND...: retries for up to a minute.
eventually() {
	local deadline=$((SECONDS + 60))
	until "$@"; do
		((SECONDS < deadline)) || fail "never true: $*" || return
		sleep 0.02
	done
}

# recorded_pid FILE: waits for the first line that mx writes to FILE, and prints the program's pid.
recorded_pid() {
	eventually grep -qs '^mx: recording process' "$1"
	sed -En 's/^mx: recording process ([0-9]+).*/\1/p' "$1"
}

# attach PREFIX PID SECONDS OPTION...: records the process until it has used that much more CPU time,
# or until WORKER has. Then mx gets SIGNAL, or SIGTERM.
attach() {
	rm -f messages recorder
	"$1" sh -c 'echo $$ >recorder; exec "$@"' sh \
		env --default-signal=INT mx collect "${@:4}" -P "$2" 2>messages 3>&- &
	local job=$!
	recorded_pid messages >/dev/null || fail "$(<messages)" || return
	eventually has_used "${WORKER:-$2}" "$(calculate "$(cpu_time "${WORKER:-$2}") + $3")" || return
	kill "-${SIGNAL:-TERM}" "$(<recorder)"
	wait "$job"
}

# cpu_time PID: prints the seconds that the process has had, which lack up to 0.02.
cpu_time() {
	sed 's/.*) //' "/proc/$1/stat" | awk '{ print ($12 + $13) / 100 }'
}

# window_of EXPERIMENT: prints when -t really began and ended, which is when mx got a CPU for it.
window_of() {
	mx display -printmode json -summary "$1" | jq -r '.rows[0] | "\(.paused) \(.elapsed)"'
}

# used_by EXPERIMENT SECONDS: the CPU time that a workload had used by that time of the experiment.
# The file truth has its lines of the monotonic clock and its CPU time.
used_by() {
	awk -v time="$(jq ".clocks.monotonic_ns / 1e9 + $2" "$1/experiment.json")" \
		'$1 <= time { used = $2 } END { print NR ? used + 0 : "[no truth]" }' truth
}

# has_used PID SECONDS: whether the process has had that much CPU time. It is polled, so it runs no
# program. /proc counts in hundredths.
has_used() {
	local text fields wanted LC_ALL=C
	text=$(<"/proc/$1/stat") || return
	read -ra fields <<<"${text##*) }"
	printf -v wanted %.0f "$2e2" && ((fields[11] + fields[12] >= wanted))
}

# has_state PID LETTER
has_state() {
	[[ $(sed 's/.*) //' "/proc/$1/stat") == "$2"* ]]
}

# matrix FIRST OTHER...: prints the first, and with MX_TEST_MATRIX=1 the others too.
matrix() {
	printf '%s\n' "$1" ${MX_TEST_MATRIX:+"${@:2}"}
}

needs_matrix() {
	[[ ${MX_TEST_MATRIX:-} ]] || skip "runs with MX_TEST_MATRIX=1"
}

# Whether to check what holds only if mx gets a CPU at once. testsuite/long/quiet.bats sees to that.
is_quiet() {
	[[ ${MX_TEST_QUIET:-} ]]
}

needs_root() {
	((EUID == 0)) || skip "needs root"
}

# needs_plain_build REASON: skips under scripts/sanitize.
needs_plain_build() {
	[[ ! ${MX_SANITIZED:-} ]] || skip "under a sanitizer, $1"
}

# Moves to a directory that an ordinary user can use. From then on `as_user COMMAND` is that user's.
become_user() {
	OPEN_DIRECTORY=$(mktemp -d /tmp/mx-test.XXXXXX)
	chmod 777 "$OPEN_DIRECTORY"
	cd "$OPEN_DIRECTORY" || return
	mkdir bin
	cp "$BUILD/mx" bin
	chmod -R a+rX bin
	umask 022
	PATH=$OPEN_DIRECTORY/bin:$PATH
}

as_user() {
	if ((EUID == 0)); then
		setpriv --reuid="${USER_ID:-65534}" --regid=65534 --clear-groups "$@"
	else
		"$@"
	fi
}

# After become_user, `confined COMMAND` is that user's in a container that denies perf_event_open.
confined() {
	[[ -e $OPEN_DIRECTORY/deny ]] || (cd "$OPEN_DIRECTORY" && compile deny.c)
	as_user "$OPEN_DIRECTORY/deny" "$@"
}

# started PID...: has these processes of the test's own killed at its end.
started() {
	STARTED+=("$@")
}

teardown() {
	((${#STARTED[@]} == 0)) || kill -KILL "${STARTED[@]}" 2>/dev/null || true
	[[ ! ${OPEN_DIRECTORY:-} ]] || rm -rf "$OPEN_DIRECTORY"
}
