// A selection that the user keeps as the baseline, to compare others of the same run with it.
"use strict";

const { parametersOf, wholeOf } = require("../selection.js");

/** @typedef {import("../types.js").State} State */
/** @typedef {import("../types.js").Tree} Tree */

/**
 * The keys of the state that keep a selection.
 * @param {import("../types.js").Selection | null} selection
 */
function keepBaseline(selection) {
	const rest = selection?.threads || selection?.filter ? "any" : "all";
	return {
		base: selection ? (selection.time?.join("_") ?? rest) : "",
		basethreads: selection?.threads?.join("_") ?? "",
		basefilter: selection?.filter ?? "",
	};
}

/**
 * As with the command `baseline`, what was not selected for it is selected on both sides. One that
 * was kept while nothing was selected stays the whole run.
 * @param {State} state @param {import("../types.js").About} about @returns {State | null}
 */
function baselineOf(state, about) {
	const { base, basethreads = "", basefilter = "" } = state.own;
	const [, from, to] = /^(\d{1,16})_(\d{1,16})$/.exec(base ?? "")?.map(Number) ?? [];
	const threads = (basethreads.match(/\d+/g) ?? []).map(Number).filter((i) => about.threads[i]);
	if (!base || about.sides.length > 1) return null;
	if (base === "all") return { ...state, ...wholeOf(state) };
	return {
		...state,
		time: from < to ? [from, to] : state.time,
		threads: threads.length ? threads : state.threads,
		filter: basefilter || state.filter,
	};
}

/**
 * The selection commands by which it differs.
 * @param {State} baseline @param {State} state @param {import("../types.js").About} about
 */
function differencesOf(baseline, state, about) {
	const [before, after] = [parametersOf(baseline, about), parametersOf(state, about)];
	return [
		...(before.time === after.time ? [] : [`time_select ${before.time || "all"}`]),
		...(before.threads === after.threads ? [] : [`thread_select ${before.threads || "all"}`]),
		...(before.filter === after.filter ? [] : [`filters ${before.filter || "True"}`]),
	];
}

/**
 * One tree with a side for each. They number functions alike.
 * @param {Tree} first @param {Tree} second @returns {Tree}
 */
function mergeTrees(first, second) {
	const trees = [first, second];
	const room = first.count + second.count;
	const [func, parent, size, depth] = [0, 1, 2, 3].map(() => new Uint32Array(room));
	const sides = trees.map(() => ({ own: new Float64Array(room), total: new Float64Array(room) }));
	/** The node in each tree, or -1; and the parent here. */
	const pending = [[0, 0, 0]];
	let count = 0;

	for (let next; (next = pending.pop()); count++) {
		const children = new Map();
		parent[count] = next[2];
		depth[count] = count && depth[next[2]] + 1;
		for (const [side, tree] of trees.entries()) {
			const node = next[side];
			if (node < 0) continue;
			func[count] = tree.func[node];
			sides[side].own[count] = tree.own[node];
			sides[side].total[count] = tree.total[node];
			for (let child = node + 1; child < node + tree.size[node]; child += tree.size[child]) {
				const pair = children.get(tree.func[child]) ?? [-1, -1, count];
				pair[side] = child;
				children.set(tree.func[child], pair);
			}
		}
		for (const pair of children.values()) pending.push(pair);
	}
	size.fill(1);
	for (let node = count - 1; node > 0; node--) size[parent[node]] += size[node];

	// Whichever came later has the names of both.
	const named = trees.map(({ functions }) => functions.filter(({ name }) => name).length);
	const { functions } = named[0] > named[1] ? first : second;
	return {
		...second,
		count,
		func,
		parent,
		size,
		depth,
		sides,
		...sides[1],
		functions,
		tiers: () => new Float64Array(0),
	};
}

module.exports = { keepBaseline, baselineOf, differencesOf, mergeTrees };
