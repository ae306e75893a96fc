// The report `warmup` for a selection: from the server, or summed from a single file's samples.
"use strict";

const { formatSeconds } = require("../format.js");
const { roundUp } = require("../timeline/spans.js");
const { compare } = require("./measure.js");
const { binsOver, visitSamples } = require("./samples.js");
const { weighersOf } = require("./stack-sets.js");

/** @typedef {import("../types.js").Page} Page */
/** @typedef {import("../types.js").State} State */

const MOST_SLICES = 100;
const SHORTEST_SLICE = 1e7;

/**
 * The first of 10, 20, 50, 100 ... ms that gives few enough columns, in whole steps of a coarse page.
 * @param {State} state @param {import("../types.js").About} about
 */
function sliceWidth({ time }, about) {
	const [from, to] = time ?? about.range;
	const width = roundUp(Math.max((to - from) / MOST_SLICES, SHORTEST_SLICE));
	const { step } = about.coarse;
	return step ? Math.ceil(width / step) * step : width;
}

/**
 * The classes of work that the report has columns for.
 * @param {import("../types.js").About} about
 */
const workOf = ({ classes }) =>
	classes.work.flatMap(({ key, ...kind }) => (key ? [{ key, ...kind }] : []));

/** @param {Page} page @param {State} state @param {Set<number>} processes */
async function sumSlices(page, state, processes) {
	const { about, source } = page;
	const [from, to] = state.time ?? about.range;
	const events = ["compilations", "deoptimizations"];
	const keys = [...workOf(about).map(({ key }) => key), "cpu", ...events];
	/** @type {(start: number, end: number) => Record<string, number>} */
	const make = (start, end) => ({
		start,
		end,
		...Object.fromEntries(keys.map((key) => [key, 0])),
	});
	const { bins, binAt } = binsOver(from, to, sliceWidth(state, about), make);
	/** @param {number} time @param {string} key @param {number} amount */
	const add = (time, key, amount) => {
		const bin = binAt(time);
		if (bin) bin[key] += amount;
	};

	await visitSamples(page, state, (thread, time, weight, event, work) => {
		if (event !== about.classes.cpu || !processes.has(about.threads[thread].process)) return;
		for (const key of ["cpu", about.classes.work[work].key ?? ""]) add(time, key, weight);
	});
	const markers = await source.ask("markers");
	for (const key of events)
		for (const [time, , , , , , process] of markers[key])
			if (processes.has(process) && time >= from && (!state.time || time < to))
				add(time, key, 1);
	return bins;
}

/**
 * A file's verdict and causes are those of all that it holds.
 * @param {Page} page @param {State} state
 */
async function askWarmup(page, state) {
	const { about, source } = page;
	if (source.served)
		return source.ask("warmup", { slice: formatSeconds(sliceWidth(state, about)) }, state);

	const { basis, verdict, causes, traps, tiers, runs } = await source.ask("warmup");
	const threads = state.threads?.map((i) => about.threads[i]) ?? about.threads;
	const processes = new Set(
		threads.map(({ process }) => process).filter((process) => basis.jvms.includes(process)),
	);
	const pids = new Set(Array.from(processes, (process) => about.processes[process].pid));
	const [from, to] = state.time ?? [0, Infinity];
	const tree = await source.tree({ ...state, metric: "totalcpu" });
	const weigh = weighersOf(tree)[about.sides.length - 1];
	/** @type {any[]} */
	const late = basis.late.map((/** @type {any} */ row) => ({
		...row,
		interpreter: weigh(row.interpreter),
		c1: weigh(row.c1),
	}));
	return {
		rows: await sumSlices(page, state, processes),
		verdict,
		causes,
		tiers,
		runs,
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

module.exports = { workOf, sliceWidth, askWarmup };
