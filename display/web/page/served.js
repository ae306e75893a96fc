// The Source of a page that has a server, whose query layer answers each selection.
"use strict";

const { unpack } = require("./columns.js");
const { metricOf, parametersOf, viewOf, wholeOf } = require("./selection.js");
const { readTracks } = require("./tracks.js");
const { readNames, readShape, weighTree } = require("./trees.js");

/** @typedef {import("./types.js").About} About */
/** @typedef {import("./types.js").Selection} Selection */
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
 * The weight of each of a count of stacks.
 * @param {string} column as display/web/stacks.c packs it @param {number} count
 */
async function readWeights(column, count) {
	const pairs = await unpack(column);
	const weights = new Float64Array(count);
	for (let i = 0, stack = 0; i < pairs.length; i += 2)
		weights[(stack += pairs[i])] = pairs[i + 1];
	return weights;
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
	const wholeShapes = new Map();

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

	/** @param {Selection} scope */
	async function fetchShape(scope) {
		const answer = await ask("tree", {}, scope);
		return { shape: await readShape(answer), functions: readNames(answer.names, about) };
	}

	/**
	 * The tree of all stacks serves every later selection, but only a baseline or no selection
	 * asks for it.
	 * @type {Source["tree"]}
	 */
	async function tree(selection, baseline) {
		const key = JSON.stringify(viewOf(selection));
		const selects = selection.time || selection.threads || selection.filter;
		if ((baseline || !selects) && !wholeShapes.has(key)) {
			const asked = fetchShape(wholeOf(selection));
			wholeShapes.set(key, asked);
			asked.catch(() => wholeShapes.delete(key));
		}
		const whole = wholeShapes.get(key);
		const [{ shape, functions }, ...answers] = await Promise.all([
			whole ?? fetchShape(selection),
			...[baseline ?? [], selection]
				.flat()
				.map((each) => ask("weights", whole ? { stacks: "all" } : {}, each)),
		]);
		const weights = answers
			.flatMap(({ sides }) => sides)
			.map((side) => readWeights(side, shape.nodes.length));
		return weighTree(shape, await Promise.all(weights), {
			functions,
			metric: metricOf(selection, about),
			tierKinds: about.classes.tiers,
			scope: whole ? wholeOf(selection) : selection,
		});
	}

	/** @type {Source["tracks"]} */
	async function tracks(selection, [from, to]) {
		const whole = { ...selection, time: null, threads: null };
		return readTracks(
			await ask("tracks", { from: from.toFixed(), to: to.toFixed() }, whole),
			about,
		);
	}

	const source = { served: true, ask, tree, tracks };
	return { about, source, outdated };
}

module.exports = { openServed };
