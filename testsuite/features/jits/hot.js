// Spends CPU time under known callers, and prints how much. usage: node hot.js SECONDS
"use strict";

function cpuSeconds() {
	const usage = process.cpuUsage();
	return (usage.user + usage.system) / 1e6;
}

// Recursion keeps these from vanishing into their callers.
function fibonacci(n) {
	return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

function paths(x, y) {
	return x && y ? paths(x - 1, y) + paths(x, y - 1) : 1;
}

// Without the compilers' threads. The kernel brings it up to date in cpuSeconds().
function ownSeconds() {
	cpuSeconds();
	return parseInt(require("fs").readFileSync("/proc/thread-self/schedstat", "ascii")) / 1e9;
}

function repeat(name, seconds, work) {
	const start = ownSeconds();
	for (const end = cpuSeconds() + seconds; cpuSeconds() < end; ) work();
	const spent = ownSeconds() - start;
	console.log(name, spent);
}

// This runs once, and so only in the interpreter.
function once(seconds) {
	repeat("fibonacci", (seconds * 2) / 3, () => [27].map(fibonacci));
	repeat("paths", seconds / 3, () => paths(11, 11));
}

console.log("pid", process.pid);
once(Number(process.argv[2]));
