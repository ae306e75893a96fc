// The report `warmup` for a selection: from the server, or worked out from a single file's samples.
"use strict";

const { formatSeconds } = require("../format.js");
const { cpuSamplesOf, roundUp } = require("./summary-data.js");
const { compare } = require("./measure.js");
const { weighersOf } = require("./stack-sets.js");

/** @typedef {import("../types.js").Page} Page */
/** @typedef {import("../types.js").State} State */

/** The keys of the report, in the order of WORK. */
const WORK_KEYS = ["interpreter", "c1", "c2", "native", "compilers", "gc", "vm", "unsampled"];
const MOST_SLICES = 100;
const SHORTEST_SLICE = 1e7;

/** @param {State} state @param {import("../types.js").About} about */
function sliceWidth({ time }, about) {
	const [from, to] = time ?? about.range;
	return roundUp(Math.max((to - from) / MOST_SLICES, SHORTEST_SLICE));
}

/** @param {Page} page @param {State} state @param {any} basis @param {Set<number>} processes */
async function cutSlices(page, state, basis, processes) {
	const { about } = page;
	const width = sliceWidth(state, about);
	const [from, to] = state.time ?? [about.range[0], Infinity];
	const first = Math.floor(from / width);
	const length = Math.floor((Math.min(to, about.range[1]) - 1) / width) - first + 1;
	const zeros = Object.fromEntries(
		[...WORK_KEYS, "cpu", "compilations", "deoptimizations"].map((key) => [key, 0]),
	);
	/** @type {Record<string, number>[]} */
	const rows = Array.from({ length }, (_, i) => ({
		...zeros,
		start: (first + i) * width,
		end: (first + i + 1) * width,
	}));
	/** @param {number} time */
	const rowAt = (time) =>
		rows[Math.min(Math.floor(time / width) - first, length - 1)] ?? { ...zeros };

	(await cpuSamplesOf(page, state))((time, weight, work, thread) => {
		if (!basis.compilations[about.threads[thread].process]) return;
		rowAt(time)[WORK_KEYS[work] ?? "native"] += weight;
		rowAt(time).cpu += weight;
	});
	for (const key of ["compilations", "deoptimizations"])
		for (const process of processes) {
			let time = 0;
			for (const step of basis[key][process] ?? [])
				if ((time += step) >= from && time < to) rowAt(time)[key]++;
		}
	return rows;
}

/**
 * A file's verdict is that on all that it holds.
 * @param {Page} page @param {State} state
 */
async function askWarmup(page, state) {
	const { about, source } = page;
	if (source.served)
		return source.ask("warmup", { slice: formatSeconds(sliceWidth(state, about)) }, state);

	const { basis, verdict, traps } = await source.ask("warmup");
	const threads = state.threads?.map((i) => about.threads[i]) ?? about.threads;
	const processes = new Set(threads.map(({ process }) => process));
	const pids = new Set(Array.from(processes, (process) => about.processes[process].pid));
	const [from, to] = state.time ?? [0, Infinity];
	const weigh = (await weighersOf(page, { ...state, metric: "totalcpu" }))[
		about.sides.length - 1
	];
	/** @type {any[]} */
	const late = basis.late.map((/** @type {any} */ row) => ({
		...row,
		interpreter: weigh(row.interpreter),
		c1: weigh(row.c1),
	}));
	return {
		rows: await cutSlices(page, state, basis, processes),
		verdict,
		isOfAll: Boolean(state.time || state.threads),
		late: late
			.filter((row) => row.interpreter + row.c1)
			.sort((a, b) => compare(b.interpreter + b.c1, a.interpreter + a.c1)),
		traps: traps.filter(
			(/** @type {any} */ row) =>
				row.invalidated >= from && row.invalidated < to && pids.has(row.pid),
		),
	};
}

module.exports = { WORK_KEYS, sliceWidth, askWarmup };
