// The Source of a page that has a server, whose query layer answers each selection.
"use strict";

const { unpack } = require("./columns.js");
const { metricOf, parametersOf, viewOf } = require("./selection.js");
const { readTracks } = require("./tracks.js");
const { readNames, readShape, weighTree } = require("./trees.js");

/** @typedef {import("./types.js").About} About */
/** @typedef {import("./types.js").Source} Source */

/** @param {string} name @param {Record<string, string>} parameters */
async function request(name, parameters) {
	const query = new URLSearchParams(location.search);
	for (const [key, value] of Object.entries(parameters)) query.set(key, value);
	const response = await fetch(`api/${name}?${query}`).catch(() => {
		throw new Error("mx serve does not answer. Is it still running?");
	});
	if (!response.ok)
		throw new Error(`mx serve says: ${(await response.text()) || response.statusText}`);
	const answer = await response.json();
	if (answer?.error) throw Object.assign(new Error(answer.error), { fault: answer.fault });
	return answer;
}

/** @param {(cautions: string[]) => void} warn @returns {Promise<{about: About, source: Source}>} */
async function openServed(warn) {
	/** @type {About} */
	const about = await request("about", {});
	/** @type {Map<string, ReturnType<typeof fetchShape>>} */
	const shapes = new Map();

	/** @type {Source["ask"]} */
	async function ask(name, parameters = {}, selection = undefined) {
		const answer = await request(name, {
			...(selection && parametersOf(selection, about)),
			...parameters,
		});
		if (answer?.cautions) warn(answer.cautions);
		return answer;
	}

	/** @param {{sides: string[]}} answer */
	const sidesOf = (answer) => Promise.all(answer.sides.map(unpack));

	/** @param {Record<string, string>} view */
	async function fetchShape(view) {
		const answer = await ask("tree", view);
		return {
			edition: answer.edition,
			shape: await readShape(answer),
			functions: readNames(answer.names),
		};
	}

	/** @type {Source["tree"]} */
	async function tree(selection) {
		const view = viewOf(selection);
		const key = JSON.stringify(view);
		const asked = shapes.get(key) ?? fetchShape(view);
		shapes.set(key, asked);
		asked.catch(() => shapes.delete(key));
		const [{ edition, shape, functions }, answer] = await Promise.all([
			asked,
			ask("weights", {}, selection),
		]);
		if (edition === answer.edition)
			return weighTree(shape, await sidesOf(answer), {
				functions,
				metric: metricOf(selection, about),
			});
		// The server has read a recording again, for this page or another.
		shapes.clear();
		return tree(selection);
	}

	/** @type {Source["tracks"]} */
	async function tracks(selection, [from, to]) {
		const whole = { ...selection, time: null, threads: null };
		return readTracks(await ask("tracks", { from: from.toFixed(), to: to.toFixed() }, whole));
	}

	/** @type {Source["weights"]} */
	const weights = async (selection) => sidesOf(await ask("weights", {}, selection));

	return { about, source: { served: true, ask, has: () => true, tree, tracks, weights } };
}

module.exports = { openServed };
