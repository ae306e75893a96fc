// Functions so small that they are mostly prologue and epilogue. Each has one caller.
"use strict";

function third(n) {
	return n & 1;
}

function second(n) {
	return third(n) + third(n);
}

function first(n) {
	return second(n) + second(n);
}

function loop() {
	const start = process.cpuUsage();
	while (process.cpuUsage(start).user < 200000) for (let i = 0; i < 100000; i++) first(i);
}

loop();
