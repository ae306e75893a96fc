// The Source of a single file. It holds what the query layer gave, and only sums what is selected.
"use strict";

const { unpackJson } = require("./columns.js");
const { metricOf, viewOf, wholeOf } = require("./selection.js");
const { countedEvents, entryAt, readTracks } = require("./tracks.js");
const { readNames, readShape, weighTree } = require("./trees.js");

/** @typedef {import("./types.js").About} About */
/** @typedef {import("./types.js").Selection} Selection */
/** @typedef {import("./types.js").Source} Source */
/** @typedef {Awaited<ReturnType<typeof readTracks>>} Samples */

/**
 * As in display/web/embed.c.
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

/**
 * @param {Samples} samples
 * @param {number} first
 * @param {number} end
 * @param {Uint8Array} counted by event
 * @param {Float64Array} sums by stack
 */
function addUp({ weight, event, stack }, first, end, counted, sums) {
	for (let i = first; i < end; i++) if (counted[event[i]]) sums[stack[i]] += weight[i];
}

/**
 * For each side, the weight of each of a count of stacks.
 * @param {Samples} samples @param {Selection} selection @param {About} about @param {number} count
 */
function sumSelected(samples, selection, about, count) {
	const { tracks, time } = samples;
	const sums = about.sides.map(() => new Float64Array(count));
	const counted = countedEvents(about, metricOf(selection, about));
	const threads = selection.threads && new Set(selection.threads);
	for (const track of tracks) {
		const own = track.side === 0 ? about.baselineOwns : { time: false, threads: false };
		if (threads && !own.threads && !threads.has(track.thread)) continue;
		const [from, to] = (!own.time && selection.time) || [0, Infinity];
		addUp(
			samples,
			entryAt(time, track, from),
			entryAt(time, track, to),
			counted,
			sums[track.side],
		);
	}
	return sums;
}

/** @param {string} text of mx_web_embed() @returns {Promise<{about: About, source: Source}>} */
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
	const functions = ask("names").then((answer) => readNames(answer, about));
	const shapeOf = remembered(readShape);
	const samplesOf = remembered((answer) => readTracks(answer, about));
	/** @param {Selection} selection */
	const tracks = (selection) =>
		ask("tracks", about.varies ? viewOf(selection) : {}).then(samplesOf);

	/** @type {Source["tree"]} */
	async function tree(selection) {
		const [samples, shape] = await Promise.all([
			tracks(selection),
			ask("tree", viewOf(selection)).then(shapeOf),
		]);
		return weighTree(shape, sumSelected(samples, selection, about, shape.nodes.length), {
			functions: await functions,
			metric: metricOf(selection, about),
			tierKinds: about.classes.tiers,
			scope: wholeOf(selection),
		});
	}

	/** @type {Source["has"]} */
	const has = (name, parameters = {}) => indexes.has(keyOf(name, parameters));

	return { about, source: { served: false, ask, has, tree, tracks } };
}

module.exports = { openEmbedded };
