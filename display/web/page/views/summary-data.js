// The report `summary` for a selection in a single file: its samples, summed by the bins, classes
// and thresholds of display/web/overviews.c. A server is asked instead.
"use strict";

const { flatten } = require("./measure.js");
const { binsOver, visitSamples } = require("./samples.js");
const { weighersOf } = require("./stack-sets.js");

/** @typedef {import("../types.js").Page} Page */
/** @typedef {import("../types.js").Selection} Selection */

/** @template T @param {T[]} items @param {(item: T) => number} valueOf */
const sum = (items, valueOf) => items.reduce((total, item) => total + valueOf(item), 0);

/**
 * A bin's length is its time without the pauses.
 * @param {{duration: number, pauses: [number, number][]}} experiment
 * @param {[number, number]} span
 * @param {number} width
 */
function layOut({ duration, pauses }, [from, to], width) {
	return binsOver(from, Math.min(to, duration), width, (first, last) => {
		const [start, end] = [Math.max(first, from), Math.min(last, to, duration)];
		const paused = sum(pauses, ([a, b]) => Math.max(Math.min(b, end) - Math.max(a, start), 0));
		return { elapsed: end - start, length: end - start - paused, cpu: 0, threads: new Set() };
	});
}

/** @param {Page} page @param {Selection} selection @param {any} basis */
async function sumSamples(page, selection, { experiments, width }) {
	const { about } = page;
	const chosen = selection.threads?.map((i) => about.threads[i]) ?? about.threads;
	const grids = new Map(
		[...new Set(chosen.map(({ experiment }) => experiment))]
			.filter((number) => experiments[number - 1].shown)
			.map((number) => [
				number,
				layOut(experiments[number - 1], selection.time ?? about.range, width),
			]),
	);
	const byEvent = about.metrics.map(() => 0);
	const byWork = about.classes.work.map(({ key }) => ({ key, count: 0, cpu: 0 }));
	/** @type {Set<number>} */
	const threads = new Set();
	await visitSamples(page, selection, (thread, time, weight, event, work) => {
		byEvent[event] += weight;
		if (event !== about.classes.cpu) return;
		const bin = grids.get(about.threads[thread].experiment)?.binAt(time);
		if (bin) bin.cpu += weight;
		bin?.threads.add(thread);
		threads.add(thread);
		byWork[work].count++;
		byWork[work].cpu += weight;
	});
	return { byEvent, byWork, threads, bins: [...grids.values()].flatMap(({ bins }) => bins) };
}

/**
 * @param {{fewest: number, most: number}[]} ranges
 * @param {ReturnType<typeof layOut>["bins"]} bins
 */
function fillHistogram(ranges, bins) {
	const filled = ranges.map((range) => ({ ...range, elapsed: 0 }));
	for (const { cpu, length, threads } of bins) {
		const busy = Math.min(Math.round(cpu / Math.max(length, 1)), threads.size);
		(filled.find(({ most }) => busy <= most) ?? filled[filled.length - 1]).elapsed += length;
	}
	return filled;
}

/** @param {import("../types.js").Tree} tree @param {number[]} truncated a set of stacks */
function sumFlaws(tree, truncated) {
	const { present, own } = flatten(tree);
	return {
		truncated: weighersOf(tree)[tree.sides.length - 1](truncated),
		unnamed: sum(present, (func) => (tree.functions[func].isUnnamed ? own[func] : 0)),
	};
}

/**
 * In the shape of the report, but without a margin of error. Its advice is that of the whole. Sums
 * give neither a count of samples nor a histogram.
 * @param {Page} page @param {Selection} selection @param {any} whole the summary of all that it holds
 */
async function summarize(page, selection, whole) {
	const { about, source } = page;
	const { basis } = whole;
	const { byEvent, byWork, threads, bins } = await sumSamples(page, selection, basis);
	const cpu = sum(byWork, (each) => each.cpu);
	const { step } = about.coarse;
	const samples = step ? null : sum(byWork, ({ key, count }) => (key === "unsampled" ? 0 : count));
	const [elapsed, recorded] = [sum(bins, (bin) => bin.elapsed), sum(bins, (bin) => bin.length)];
	const isRated = whole.histogram.length > 0 && recorded / basis.width >= basis.fewestBins;
	/** @type {[number, string][]} */
	const ratings = basis.ratings;
	const row = {
		...whole.rows[0],
		elapsed,
		paused: elapsed - recorded,
		totalcpu: cpu,
		average_cpus: cpu / recorded,
		rating: isRated ? ratings.filter(([least]) => least <= cpu / recorded).pop()?.[1] : null,
		threads: threads.size,
		processes: new Set(Array.from(threads, (thread) => about.threads[thread].process)).size,
		notes:
			samples !== null && samples < basis.fewestSamples
				? ["There are too few samples to say where the time went."]
				: [],
	};
	const quality = {
		...whole.quality[0],
		...sumFlaws(await source.tree({ ...selection, metric: "totalcpu" }), basis.truncated),
		samples,
		margin: null,
		unsampled: byWork.find(({ key }) => key === "unsampled")?.cpu,
	};
	const totals = about.metrics.map(({ name, events }) => [
		name,
		sum(events, (event) => byEvent[event]),
	]);
	return {
		rows: [row],
		histogram: isRated && !step ? fillHistogram(whole.histogram, bins) : [],
		waiting: whole.waiting && [Object.fromEntries(totals)],
		quality: cpu ? [quality] : [],
	};
}

module.exports = { summarize };
