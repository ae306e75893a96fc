// Sums a tree by function, as the reports functions and callers-callees do.
"use strict";

/** @typedef {import("../types.js").Tree} Tree */
/** @typedef {{own: Float64Array, total: Float64Array}} Weights */

/**
 * @typedef {object} Flat
 * @property {number[]} present the functions in the tree, without <Total>
 * @property {Weights[]} sides by function; recursion counts once, and function 0 is <Total>
 * @property {Float64Array} own of the last side
 * @property {Float64Array} total of the last side
 */

/** @typedef {{func: number, weight: number}} Neighbour */

/**
 * Keeps a result for as long as its argument lives.
 * @template {object} K
 * @template V
 * @param {(key: K) => V} compute
 * @returns {(key: K) => V}
 */
function remembered(compute) {
	const results = new WeakMap();
	return (key) => {
		if (!results.has(key)) results.set(key, compute(key));
		return results.get(key);
	};
}

/** For each node, its nearest ancestor with the same function, or 0. */
const findRepeats = remembered((/** @type {Tree} */ { count, func, parent, functions }) => {
	const innermost = new Uint32Array(functions.length);
	const repeats = new Uint32Array(count);
	for (let node = 1; node < count; node++) {
		for (let left = node - 1; left !== parent[node]; left = parent[left])
			innermost[func[left]] = repeats[left];
		repeats[node] = innermost[func[node]];
		innermost[func[node]] = node;
	}
	return repeats;
});

/** @type {(tree: Tree) => Flat} */
const flatten = remembered((tree) => {
	const { count, func, functions } = tree;
	const repeats = findRepeats(tree);
	const seen = new Uint8Array(functions.length);
	const present = [];
	for (let node = 1; node < count; node++) {
		if (!seen[func[node]]) present.push(func[node]);
		seen[func[node]] = 1;
	}
	const sides = tree.sides.map((side) => {
		const own = new Float64Array(functions.length);
		const total = new Float64Array(functions.length);
		for (let node = 1; node < count; node++) {
			own[func[node]] += side.own[node];
			if (!repeats[node]) total[func[node]] += side.total[node];
		}
		own[0] = total[0] = side.total[0];
		return { own, total };
	});
	return { present, sides, ...sides[sides.length - 1] };
});

/** The nodes of each function, as lists that start at first[func] and end in 0. */
const linkNodes = remembered((/** @type {Tree} */ { count, func, functions }) => {
	const first = new Uint32Array(functions.length);
	const next = new Uint32Array(count);
	for (let node = count - 1; node > 0; node--) {
		next[node] = first[func[node]];
		first[func[node]] = node;
	}
	return { first, next };
});

/** @param {Map<number, number>} sums @param {number} key @param {number} weight */
function add(sums, key, weight) {
	sums.set(key, (sums.get(key) ?? 0) + weight);
}

/**
 * A recursive function's weight goes to the caller of its outermost frame and to the callee of its
 * innermost. So its callers add up to its inclusive weight, as do its own weight and its callees.
 * @param {Tree} tree
 * @param {number} centre
 * @returns {{callers: Neighbour[], callees: Neighbour[]}} the heaviest first
 */
function findNeighbours(tree, centre) {
	const { func, parent, size, total } = tree;
	const { first, next } = linkNodes(tree);
	const repeats = findRepeats(tree);
	const callers = new Map();
	const callees = new Map();
	/** For a node whose subtree is being passed, the child that was reached. */
	const reached = new Map();
	/** @param {number} node */
	const addCallees = (node) => {
		for (let child = node + 1; child < node + size[node]; child += size[child])
			add(callees, func[child], total[child]);
	};

	if (!centre) addCallees(0);
	for (let node = first[centre]; node; node = next[node]) {
		const outer = repeats[node];
		add(callers, func[parent[node]], outer ? 0 : total[node]);
		addCallees(node);
		if (!outer) continue;
		let child = reached.get(outer) ?? outer + 1;
		while (child + size[child] <= node) child += size[child];
		reached.set(outer, child);
		add(callees, func[child], -total[node]);
	}

	/** @param {Map<number, number>} sums */
	const sorted = (sums) =>
		Array.from(sums, ([func, weight]) => ({ func, weight })).sort(
			(a, b) => b.weight - a.weight || compareNames(tree, a.func, b.func),
		);
	return { callers: sorted(callers), callees: sorted(callees) };
}

/** @param {string | number} a @param {string | number} b */
function compare(a, b) {
	return a < b ? -1 : Number(a > b);
}

/** @param {Tree} tree @param {number} a @param {number} b */
function compareNames({ functions }, a, b) {
	return compare(functions[a].name, functions[b].name);
}

/**
 * The weight of the stacks that hold a function that is marked in matches.
 * @param {Tree} tree @param {Uint8Array} matches
 */
function weighMatches({ count, func, size, total }, matches) {
	let sum = 0;
	for (let node = 1; node < count; node += matches[func[node]] ? size[node] : 1)
		if (matches[func[node]]) sum += total[node];
	return sum;
}

/**
 * The functions with the most weight of their own first.
 * @param {Tree} tree
 */
function rankByOwn(tree) {
	const { present, own } = flatten(tree);
	return present
		.filter((func) => own[func])
		.sort((a, b) => own[b] - own[a] || compareNames(tree, a, b));
}

module.exports = {
	remembered,
	flatten,
	findNeighbours,
	compare,
	compareNames,
	weighMatches,
	rankByOwn,
};
