# Compares the `compilations` report with $log, the output of -XX:+PrintCompilation in that run.
# The JVM's clock starts later than the experiment's, by the median difference.
(reduce .rows[] as $row ({}; .["\($row.id)"] = $row)) as $recorded
| [$log | splits("\n")
	| capture("^ *(?<ms>[0-9]+) +(?<id>[0-9]+) (?<osr>.).... +(?<tier>[0-4]) +[^ ]+::(?<rest>.*)")] as $lines
| ([$lines[] | select(.rest | contains("SKIPPED")) | {(.id): true}] | add // {}) as $skipped
| [$lines[] | select((.rest | contains("made ") | not) and ($skipped[.id] | not))] as $printed
| [$printed[] | . as $line | $recorded[.id] // empty
	| select(.tier == ($line.tier | tonumber) and .osr == ($line.osr == "%"))
	| .time * 1000 - ($line.ms | tonumber)] as $differences
| ($differences | sort | .[length / 2 | floor]) as $offset
| [$lines[] | select(.rest | contains("made not entrant"))] as $invalidated
| "printed \($printed | length)",
	"right \($differences | length)",
	"on_time \([$differences[] | select(. - $offset | fabs <= 50)] | length)",
	"offset_ms \($offset)",
	"not_entrant \($invalidated | length)",
	"invalidated \([$invalidated[] | select($recorded[.id].invalidated)] | length)"
