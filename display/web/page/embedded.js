// The Source of a single file. It holds what the query layer gave, and only sums what is selected.
"use strict";

const { unpackJson } = require("./columns.js");
const { metricOf, viewOf, wholeOf } = require("./selection.js");
const { countedEvents, readTracks, selectTracks } = require("./tracks.js");
const { readNames, readShape, weighTree } = require("./trees.js");

/** @typedef {import("./types.js").About} About */
/** @typedef {import("./types.js").Selection} Selection */
/** @typedef {import("./types.js").Source} Source */
/** @typedef {Awaited<ReturnType<typeof readTracks>>} Samples */

/** @template K, V @param {(key: K) => V} make @returns {(key: K) => V} */
function remembered(make) {
	const made = new Map();
	return (key) => (made.has(key) ? made : made.set(key, make(key))).get(key);
}

/**
 * For each side, the weight of each of a count of stacks.
 * @param {Samples} samples @param {Selection} selection @param {About} about @param {number} count
 */
function sumSelected(samples, selection, about, count) {
	const { weight, event, stack } = samples;
	const sums = about.sides.map(() => new Float64Array(count));
	const counted = countedEvents(about, metricOf(selection, about));
	for (const { side, first, end } of selectTracks(samples, selection, about)) {
		const own = sums[side];
		for (let i = first; i < end; i++) if (counted[event[i]]) own[stack[i]] += weight[i];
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
		const index = indexes.get([name, ...Object.values(parameters)].join(" "));
		if (index === undefined) return undefined;
		const answer = await open(index);
		if (answer?.error) throw new Error(answer.error);
		return answer;
	}

	/** @type {About} */
	const about = await ask("about");
	const functions = ask("names").then((answer) => readNames(answer, about));
	const shapeOf = remembered(readShape);
	const samplesOf = remembered((answer) => readTracks(answer, about));
	/** @param {string} name @returns {(selection: Selection) => Promise<Samples>} */
	const entriesOf = (name) => (selection) =>
		ask(name, about.varies ? viewOf(selection) : {}).then(samplesOf);
	const tracks = entriesOf("tracks");
	const weighed = about.coarse.span ? entriesOf("sums") : tracks;

	/** @type {Source["tree"]} */
	async function tree(selection, baseline) {
		const [samples, shape] = await Promise.all([
			weighed(selection),
			ask("tree", viewOf(selection)).then(shapeOf),
		]);
		const weights = [baseline ?? [], selection]
			.flat()
			.flatMap((each) => sumSelected(samples, each, about, shape.nodes.length));
		return weighTree(shape, weights, {
			functions: await functions,
			metric: metricOf(selection, about),
			tierKinds: about.classes.tiers,
			scope: wholeOf(selection),
		});
	}

	return { about, source: { served: false, ask, tree, tracks } };
}

module.exports = { openEmbedded };
