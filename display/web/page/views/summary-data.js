// What `summary` says of a selection, worked out from the samples of a single file by the rules of
// display/analysis/activity.c. A server's query layer is asked instead.
"use strict";

const { WORK } = require("../colours.js");
const { entryAt } = require("../tracks.js");
const { flatten } = require("./measure.js");
const { weighersOf } = require("./stack-sets.js");

/** @typedef {import("../types.js").Page} Page */
/** @typedef {import("../types.js").Selection} Selection */
/** @typedef {{start: number, end: number, length: number, cpu: number, threads: Set<number>}} Slice */

const UNSAMPLED = WORK.findIndex(({ title }) => title === "Unsampled");
const FINEST_GRAIN = 1e5;
const FEWEST_SLICES = 10;

/**
 * The first of 1, 2, 5, 10, 20 ... that is at least so much.
 * @param {number} least
 */
function roundUp(least) {
	for (let scale = 10; ; scale *= 10)
		for (const step of [1, 2, 5]) if (scale * step >= least) return scale * step;
}

/**
 * Gives what visits the selected samples of CPU time, of the last side.
 * @param {Page} page
 * @param {Selection} selection
 * @returns {Promise<(visit: (time: number, weight: number, work: number, thread: number) => void) => void>}
 */
async function cpuSamplesOf({ about, source }, selection) {
	const { tracks, time, weight, event, work } = await source.tracks(selection, about.range);
	const cpu = about.metrics.findIndex(({ name }) => name === "totalcpu");
	const threads = selection.threads && new Set(selection.threads);
	const [from, to] = selection.time ?? [0, Infinity];
	return (visit) => {
		for (const track of tracks) {
			if (track.side !== about.sides.length - 1 || threads?.has(track.thread) === false)
				continue;
			for (let i = entryAt(time, track, from), end = entryAt(time, track, to); i < end; i++)
				if (event[i] === cpu) visit(time[i], weight[i], work[i], track.thread);
		}
	};
}

/** @param {Awaited<ReturnType<typeof cpuSamplesOf>>} scan */
function countSamples(scan) {
	const sums = {
		cpu: 0,
		unsampled: 0,
		samples: 0,
		squares: 0,
		threads: new Set(),
		grain: FINEST_GRAIN,
	};
	const grains = new Map();
	scan((_time, weight, work, thread) => {
		const grain = roundUp(Math.max(weight - Math.floor(weight / 5), FINEST_GRAIN));
		grains.set(grain, (grains.get(grain) ?? 0) + weight);
		sums.cpu += weight;
		if (weight) sums.threads.add(thread);
		if (work === UNSAMPLED) return void (sums.unsampled += weight);
		sums.samples++;
		sums.squares += weight * weight;
	});
	let coarser = 0;
	const bulk = [...grains]
		.sort((a, b) => b[0] - a[0])
		.find(([, cpu]) => (coarser += cpu) > sums.cpu / 10);
	return { ...sums, grain: bulk?.[0] ?? FINEST_GRAIN };
}

/**
 * @param {{duration: number, pauses: [number, number][]}} experiment
 * @param {[number, number]} span
 * @param {number} width
 * @returns {Slice[]}
 */
function layOut({ duration, pauses }, [from, to], width) {
	const slices = [];
	for (let start = from, end; start < Math.min(to, duration); start = end) {
		end = Math.min((Math.floor(start / width) + 1) * width, to, duration);
		slices.push({ start, end, length: end - start, cpu: 0, threads: new Set() });
	}
	for (const [first, last] of pauses)
		for (const slice of slices)
			slice.length -= Math.max(Math.min(last, slice.end) - Math.max(first, slice.start), 0);
	return slices;
}

/** @param {number} inUse @param {number} usable */
function rate(inUse, usable) {
	return inUse < 0.5
		? "idle"
		: 2 * inUse <= usable
			? "poor"
			: 100 * inUse <= 85 * usable
				? "ok"
				: "ideal";
}

/**
 * @param {Page} page
 * @param {Selection} selection
 * @param {any} whole the summary of all that the page holds
 */
async function measureActivity(page, selection, whole) {
	const { about } = page;
	const scan = await cpuSamplesOf(page, selection);
	const counts = countSamples(scan);
	const { experiments } = whole.basis;
	const span = selection.time ?? about.range;
	const most = Math.max(Math.floor(20000 / experiments.length), 200);
	const width = roundUp(Math.max(Math.floor((span[1] - 1 - span[0]) / most), 10 * counts.grain));
	const chosen = (selection.threads ?? [...about.threads.keys()]).map(
		(i) => about.threads[i].experiment - 1,
	);
	/** @type {Map<number, Slice[]>} */
	const grids = new Map();

	for (const index of new Set(chosen))
		if (experiments[index].shown) grids.set(index, layOut(experiments[index], span, width));
	scan((time, weight, _work, thread) => {
		const grid = grids.get(about.threads[thread].experiment - 1) ?? [];
		const slice =
			grid[Math.min(Math.floor(time / width) - Math.floor(span[0] / width), grid.length - 1)];
		if (slice) slice.cpu += weight;
		slice?.threads.add(thread);
	});
	return { ...counts, width, slices: [...grids.values()].flat() };
}

/** @param {import("../types.js").Tree} tree */
function weighUnnamed(tree) {
	const { present, own } = flatten(tree);
	const unnamed = present.filter((func) =>
		/^<Unknown>|^<static>@|\+0x/.test(tree.functions[func].name),
	);
	return unnamed.reduce((sum, func) => sum + own[func], 0);
}

/** @param {Page} page @param {Selection} selection */
async function sumWaits(page, selection) {
	const metrics = page.about.metrics.filter(({ name }) => name.startsWith("wait"));
	const sums = metrics.map(async ({ name }) => {
		const sides = await page.source.weights({ ...selection, metric: name });
		return [name, sides[sides.length - 1].reduce((a, b) => a + b, 0)];
	});
	return Object.fromEntries(await Promise.all(sums));
}

/**
 * In the shape of the report. Its advice is that for all that the page holds.
 * @param {Page} page @param {Selection} selection @param {any} whole
 */
async function summarize(page, selection, whole) {
	const inCpu = { ...selection, metric: "totalcpu" };
	const { cpu, unsampled, samples, squares, threads, width, slices } = await measureActivity(
		page,
		selection,
		whole,
	);
	const usable = whole.rows[0].usable_cpus;
	const elapsed = slices.reduce((sum, { start, end }) => sum + end - start, 0);
	const recorded = slices.reduce((sum, { length }) => sum + length, 0);
	const isRated = recorded / width >= FEWEST_SLICES;
	/** @param {Slice} slice */
	const cpusIn = (slice) =>
		Math.min(Math.round(slice.cpu / Math.max(slice.length, 1)), slice.threads.size, usable);
	/** @param {{fewest: number, most: number}} range */
	const timeIn = ({ fewest, most }) =>
		slices.reduce(
			(sum, slice) =>
				sum + (cpusIn(slice) >= fewest && cpusIn(slice) <= most ? slice.length : 0),
			0,
		);
	const weighers = await weighersOf(page, inCpu);
	const truncated = weighers[weighers.length - 1](whole.basis.truncated);
	const quality = {
		...whole.quality[0],
		samples,
		margin: squares
			? Math.min((98 * Math.sqrt(squares) + 100 * (unsampled + truncated)) / cpu, 100)
			: null,
		unsampled,
		truncated,
		unnamed: weighUnnamed(await page.source.tree(inCpu)),
	};
	const row = {
		...whole.rows[0],
		elapsed,
		paused: elapsed - recorded,
		totalcpu: cpu,
		average_cpus: recorded ? cpu / recorded : null,
		rating: isRated ? rate(cpu / recorded, usable) : null,
		threads: threads.size,
		processes: new Set(Array.from(threads, (thread) => page.about.threads[thread].process))
			.size,
		notes: samples < 30 ? ["There are too few samples to say where the time went."] : [],
	};
	return {
		rows: [row],
		histogram: isRated
			? whole.histogram.map((/** @type {any} */ range) => ({
					...range,
					elapsed: timeIn(range),
				}))
			: [],
		waiting: whole.waiting && [await sumWaits(page, selection)],
		quality: cpu ? [quality] : [],
	};
}

module.exports = { roundUp, cpuSamplesOf, summarize };
