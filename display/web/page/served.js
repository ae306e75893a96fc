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
	const answer = await response.json().catch(() => ({
		error: `mx serve gave no usable answer (${response.status} ${response.statusText})`,
	}));
	if (answer?.error) throw Object.assign(new Error(answer.error), { fault: answer.fault });
	return answer;
}

/**
 * Once the server has read the experiments again, `outdated` comes true, and no more answers come.
 * @param {(cautions: string[]) => void} warn
 * @param {boolean} [asLoaded] what it has will do, lest two pages outdate each other in turn
 * @returns {Promise<{about: About, source: Source, outdated: Promise<boolean>}>}
 */
async function openServed(warn, asLoaded = false) {
	/** @type {About} */
	const about = await request("about", asLoaded ? { loaded: "1" } : {});
	let outdate = () => {};
	/** @type {Promise<boolean>} */
	const outdated = new Promise((resolve) => (outdate = () => resolve(true)));
	/** @type {Map<string, ReturnType<typeof fetchShape>>} */
	const shapes = new Map();

	/** @type {Source["ask"]} */
	async function ask(name, parameters = {}, selection = undefined) {
		const answer = await request(name, {
			...(selection && parametersOf(selection, about)),
			...parameters,
			edition: about.edition,
		});
		if (answer?.outdated) await new Promise(outdate);
		if (answer?.cautions) warn(answer.cautions);
		return answer;
	}

	/** @param {{sides: string[]}} answer */
	const sidesOf = (answer) => Promise.all(answer.sides.map(unpack));

	/** @param {Record<string, string>} view */
	async function fetchShape(view) {
		const answer = await ask("tree", view);
		return { shape: await readShape(answer), functions: readNames(answer.names) };
	}

	/** @type {Source["tree"]} */
	async function tree(selection) {
		const view = viewOf(selection);
		const key = JSON.stringify(view);
		const asked = shapes.get(key) ?? fetchShape(view);
		shapes.set(key, asked);
		asked.catch(() => shapes.delete(key));
		const [{ shape, functions }, answer] = await Promise.all([
			asked,
			ask("weights", {}, selection),
		]);
		return weighTree(shape, await sidesOf(answer), {
			functions,
			metric: metricOf(selection, about),
		});
	}

	/** @type {Source["tracks"]} */
	async function tracks(selection, [from, to]) {
		const whole = { ...selection, time: null, threads: null };
		return readTracks(await ask("tracks", { from: from.toFixed(), to: to.toFixed() }, whole));
	}

	/** @type {Source["weights"]} */
	const weights = async (selection) => sidesOf(await ask("weights", {}, selection));

	const source = { served: true, ask, has: () => true, tree, tracks, weights };
	return { about, source, outdated };
}

module.exports = { openServed };
