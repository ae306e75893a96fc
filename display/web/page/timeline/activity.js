// The rows that samples fill: the charts of all picked threads, and a row for each thread or pool.
"use strict";

const { formatAmount, formatDuration } = require("../format.js");
const { countedEvents } = require("../tracks.js");
const { formatPointed } = require("./axis.js");
const { drawBins, kindsAt, sumInBins } = require("./bins.js");
const { heading, line } = require("./tips.js");

/** @typedef {import("./types.js").Row} Row */
/** @typedef {import("./bins.js").Layers} Layers */
/** @typedef {import("../types.js").Tracks} Tracks */
/** @typedef {{threads: number[], side: number, weight: number}} Group */

/**
 * @typedef {object} Scene
 * @property {import("../types.js").About} about
 * @property {import("../types.js").Metric} metric
 * @property {Tracks} tracks
 * @property {import("./types.js").Scale} scale
 */

const LEAST_POOL = 4;
const THREAD_HEIGHT = 19;
const CHART_HEIGHT = 60;

/** @template T @param {() => T} make @returns {() => T} */
function lazily(make) {
	/** @type {T | undefined} */
	let made;
	return () => made ?? (made = make());
}

/** @param {Scene} scene @param {number} weight */
const amountOf = ({ metric }, weight) =>
	metric.unit === "ns" ? formatDuration(weight) : formatAmount(Math.round(weight), metric);

/**
 * @param {Scene} scene
 * @param {Tracks["tracks"]} tracks
 * @param {Layers} layers
 * @param {string} label
 * @param {number} height
 */
function plot(scene, tracks, layers, label, height) {
	const { scale } = scene;
	const bins = lazily(() =>
		sumInBins(scene.tracks, tracks, layers, scale, height > THREAD_HEIGHT ? 3 : 2),
	);
	const peak = () => bins().totals[bins().count - 1];
	// Samples come a little early or late, and time without any comes in lumps, so a few bins hold
	// too much.
	const most = lazily(() => {
		const usual = bins().totals[bins().count - 3] ?? peak();
		return Math.max(Math.min(Math.ceil(usual / bins().length - 0.3), tracks.length), 1);
	});
	const top = () => (layers.timed ? most() * bins().length : peak());
	/** @param {number} sum */
	const spell = (sum) => {
		if (!layers.timed) return amountOf(scene, sum);
		return tracks.length > 1
			? (sum / bins().length).toFixed(2)
			: `${Math.min(Math.round((100 * sum) / bins().length), 100)}%`;
	};
	return {
		most,
		peak,
		row: {
			label,
			height,
			/** @param {CanvasRenderingContext2D} context */
			draw: (context) => drawBins(context, bins(), layers, scale, top(), height),
			/** @param {number} time */
			describe: (time) => [
				heading(label, formatPointed(time, scale)),
				...kindsAt(bins(), layers, scale, time).map(({ variable, title, sum }) =>
					line(variable, title, spell(sum)),
				),
			],
		},
	};
}

/**
 * One for each side.
 * @param {Scene} scene
 * @param {Layers} layers
 * @param {string} title
 * @param {string} unit of its top, if that is a count of threads
 * @param {number[] | null} threads
 * @returns {Row[]}
 */
function chartRows(scene, layers, title, unit, threads) {
	const { sides } = scene.about;
	const picked = threads && new Set(threads);
	return (layers.kinds.length ? sides : []).map((name, side) => {
		const tracks = scene.tracks.tracks.filter(
			(track) => track.side === side && (picked?.has(track.thread) ?? true),
		);
		const label =
			sides.length > 1 ? `${title} of ${name}` : picked ? `${title}, picked` : title;
		const { row, most, peak } = plot(
			scene,
			tracks,
			layers,
			label,
			sides.length > 1 ? 44 : CHART_HEIGHT,
		);
		const note = layers.timed
			? `${most()} ${unit}${most() > 1 ? "s" : ""}`
			: amountOf(scene, peak());
		return { ...row, key: `chart ${title} ${side}`, note: `0–${note}` };
	});
}

/**
 * The threads that have samples, busiest first. A pool of many is one group.
 * @param {Omit<Scene, "scale">} scene with the tracks of all time
 * @returns {Group[][]}
 */
function groupThreads({ about, metric, tracks: { tracks, weight, event } }) {
	const counted = countedEvents(about, metric);
	/** @type {Map<string, Group[]>} */
	const byName = new Map();
	for (const { thread, side, first, end } of tracks) {
		const key = `${side} ${about.threads[thread].pool}`;
		let sum = 0;
		for (let i = first; i < end; i++) sum += counted[event[i]] * weight[i];
		if (!byName.has(key)) byName.set(key, []);
		byName.get(key)?.push({ threads: [thread], side, weight: sum });
	}
	/** @param {Group} a @param {Group} b */
	const order = (a, b) => a.side - b.side || b.weight - a.weight;
	/** @param {Group[]} all */
	const pool = (all) => ({
		threads: all.flatMap(({ threads }) => threads),
		side: all[0].side,
		weight: all.reduce((sum, each) => sum + each.weight, 0),
	});
	return [...byName.values()]
		.flatMap((all) =>
			all.length < LEAST_POOL ? all.map((one) => [one]) : [[pool(all), ...all.sort(order)]],
		)
		.sort((a, b) => order(a[0], b[0]));
}

/** @param {Scene} scene @param {Group} group */
function nameGroup({ about }, { threads, side }) {
	const { name, pool, number, tid, process } = about.threads[threads[0]];
	const owner = about.processes[process];
	const prefix = about.sides.length > 1 ? `${about.sides[side]}: ` : "";
	if (threads.length > 1) {
		const label = `${prefix}${pool} ×${threads.length}`;
		return { label, title: label };
	}
	const label = prefix + (name || `Thread ${number}`);
	return {
		label,
		title: `${label}\nThread ${number}, TID ${tid}, of ${owner.name} (PID ${owner.pid})`,
	};
}

/** @param {Scene} scene @param {Layers} layers @param {Group[][]} groups @returns {Row[]} */
function threadRows(scene, layers, groups) {
	const tracks = new Map(
		scene.tracks.tracks.map((track) => [`${track.side} ${track.thread}`, track]),
	);
	/** @param {Group} group @returns {Row} */
	const rowOf = (group) => {
		const { threads, side, weight } = group;
		const { label, title } = nameGroup(scene, group);
		const own = threads.flatMap((thread) => tracks.get(`${side} ${thread}`) ?? []);
		const note = amountOf(scene, weight);
		return {
			...plot(scene, own, layers, label, THREAD_HEIGHT).row,
			key:
				threads.length > 1
					? `pool ${side} ${scene.about.threads[threads[0]].pool}`
					: `thread ${side} ${threads[0]}`,
			note,
			title: `${title}\n${scene.metric.title} in the whole run: ${note}`,
			threads,
		};
	};
	return groups.map(([first, ...members]) => ({
		...rowOf(first),
		members: members.length
			? lazily(() => members.map((each) => ({ ...rowOf(each), inner: true })))
			: undefined,
	}));
}

module.exports = { chartRows, groupThreads, threadRows };
