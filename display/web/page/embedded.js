// The Source of a single file. It holds what the query layer gave, and only sums what is selected.
"use strict";

const { unpack, unpackJson } = require("./columns.js");
const { metricOf } = require("./selection.js");
const { countedEvents, entryAt, readTracks } = require("./tracks.js");
const { addNames, readShape, weighTree } = require("./trees.js");

/** @typedef {import("./types.js").About} About */
/** @typedef {import("./types.js").Selection} Selection */
/** @typedef {import("./types.js").Source} Source */

/**
 * As in display/web/bake.c.
 * @param {string} name @param {Record<string, string>} parameters
 */
function keyOf(name, parameters) {
	const lines = Object.keys(parameters)
		.sort()
		.map((key) => `${key}=${parameters[key]}`);
	return [name, ...lines].join("\n");
}

/** @template K, V @param {(key: K) => V} make @returns {(key: K) => V} */
function remembered(make) {
	const made = new Map();
	return (key) => (made.has(key) ? made : made.set(key, make(key))).get(key);
}

/** @param {any} answer to `shape` */
async function readMapping(answer) {
	const [shape, steps] = await Promise.all([readShape(answer), unpack(answer.steps)]);
	const nodes = new Uint32Array(steps.length);
	for (let i = 0, node = 0; i < steps.length; i++)
		nodes[i] = node += (steps[i] >>> 1) ^ -(steps[i] & 1);
	return { shape, nodes };
}

/**
 * For each side, the weight of each of a count of stacks.
 * @param {Awaited<ReturnType<typeof readTracks>>} samples
 * @param {Selection} selection
 * @param {About} about
 * @param {number} count
 */
function sumSelected({ tracks, time, weight, event, stack }, selection, about, count) {
	const sums = about.sides.map(() => new Float64Array(count));
	const counted = countedEvents(about, metricOf(selection, about));
	const threads = selection.threads && new Set(selection.threads);
	for (const track of tracks) {
		const own = track.side === 0 ? about.baselineOwns : { time: false, threads: false };
		if (threads && !own.threads && !threads.has(track.thread)) continue;
		const [from, to] = (!own.time && selection.time) || [0, Infinity];
		const side = sums[track.side];
		for (let i = entryAt(time, track, from), end = entryAt(time, track, to); i < end; i++)
			if (counted[event[i]]) side[stack[i]] += weight[i];
	}
	return sums;
}

/** @param {string} text of mx_web_bake() @returns {Promise<{about: About, source: Source}>} */
async function openEmbedded(text) {
	const packed = JSON.parse(text);
	const indexes = new Map(Object.entries(await unpackJson(packed.pop())));
	const open = remembered((/** @type {number} */ index) => unpackJson(packed[index]));

	/** @type {Source["ask"]} */
	async function ask(name, parameters = {}) {
		const index = indexes.get(keyOf(name, parameters));
		if (index === undefined)
			throw new Error("This page does not hold that; mx serve shows it.");
		const answer = await open(index);
		if (answer?.error) throw new Error(answer.error);
		return answer;
	}

	/** @type {About} */
	const about = await ask("about");
	const functions = ask("names").then(({ rows }) => addNames([], rows));
	const [mappingOf, samplesOf] = [remembered(readMapping), remembered(readTracks)];
	/** @param {Selection} selection */
	const viewOf = ({ mode, mine }) => ({ mode, mine: mine ? "1" : "0" });
	/** @param {Selection} selection */
	const mapping = (selection) => ask("shape", viewOf(selection)).then(mappingOf);
	/** @param {Selection} selection */
	const tracks = (selection) =>
		ask("tracks", about.varies ? viewOf(selection) : {}).then(samplesOf);

	/** @type {Source["weights"]} */
	async function weights(selection) {
		const [samples, { nodes }] = await Promise.all([tracks(selection), mapping(selection)]);
		return sumSelected(samples, selection, about, nodes.length);
	}

	/** @type {Source["tree"]} */
	async function tree(selection) {
		const [sides, { shape, nodes }] = await Promise.all([
			weights(selection),
			mapping(selection),
		]);
		const byNode = sides.map((byStack) => {
			const own = new Float64Array(shape.joined.length);
			for (let i = 0; i < nodes.length; i++) own[nodes[i]] += byStack[i];
			return own;
		});
		return weighTree(shape, byNode, {
			functions: await functions,
			metric: metricOf(selection, about),
		});
	}

	/** @type {Source["has"]} */
	const has = (name, parameters = {}) => indexes.has(keyOf(name, parameters));

	return { about, source: { served: false, ask, has, tree, tracks, weights } };
}

module.exports = { openEmbedded };
