// The Source of a page that has a server, whose query layer answers each selection.
"use strict";

const { unpack } = require("./columns.js");
const { metricOf, parametersOf } = require("./selection.js");
const { readTracks } = require("./tracks.js");
const { addNames, readShape, weighTree } = require("./trees.js");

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
	/** @type {{edition: string, known: number, functions: import("./types.js").Func[]}} */
	let names = { edition: "", known: 0, functions: [] };

	/** @type {Source["ask"]} */
	async function ask(name, parameters = {}, selection) {
		const answer = await request(name, {
			...(selection && parametersOf(selection, about)),
			...parameters,
		});
		if (answer?.cautions) warn(answer.cautions);
		return answer;
	}

	/** @param {{sides: string[]}} answer */
	const sidesOf = (answer) => Promise.all(answer.sides.map(unpack));

	/** @param {typeof names} had when it asked @param {any} answer to `names` */
	function learn(had, { edition, known, rows }) {
		names = {
			edition,
			known,
			functions: addNames(edition === had.edition ? had.functions : [], rows),
		};
		return names.functions;
	}

	/** @type {Source["tree"]} */
	async function tree(selection) {
		const had = names;
		const answer = await ask(
			"tree",
			{ edition: had.edition, known: String(had.known) },
			selection,
		);
		const functions = learn(had, answer.names);
		const [shape, weights] = await Promise.all([readShape(answer), sidesOf(answer)]);
		return weighTree(shape, weights, { functions, metric: metricOf(selection, about) });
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
