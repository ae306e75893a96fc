// Makes a Tree of the nodes that display/web/trees.c has packed, and of the weights of stacks.
"use strict";

const { unpack } = require("./columns.js");

/** @typedef {import("./types.js").Tree} Tree */

const TIER_BITS = 3;
const TIER_MASK = (1 << TIER_BITS) - 1;

/**
 * The packed nodes are "fine": a function has one for each tier that it ran in.
 * @typedef {object} Shape
 * @property {Uint32Array} fineParent
 * @property {Uint32Array} fineItem
 * @property {Uint32Array} fineNodes for each stack that the request numbers, its fine node
 * @property {Uint32Array} joined for each fine node, the one of those below that it is part of
 * @property {Uint32Array} nodes for each stack likewise
 * @property {Uint32Array} parent of nodes in preorder
 * @property {Uint32Array} func
 */

/** @param {Float64Array} rises @param {Float64Array} ranks @param {Float64Array} items */
function readNodes(rises, ranks, items) {
	const fineParent = new Uint32Array(rises.length + 1);
	const fineItem = new Uint32Array(rises.length + 1);
	/** @typedef {{item: number, callees: Caller[]}} Caller */
	/** @type {Caller} */
	const root = { item: 0, callees: [] };
	const callers = new Map([[0, root]]);
	const path = [0];
	const pathCallers = [root];
	for (let node = 1, depth = 0, next = 0; node <= rises.length; node++) {
		depth += 1 - rises[node - 1];
		const { callees } = pathCallers[depth - 1];
		if (!ranks[node - 1]) {
			const item = items[next++];
			const known = callers.get(item) ?? { item: item ^ items[next], callees: [] };
			next++;
			callers.set(item, known);
			callees.push(known);
		}
		pathCallers[depth] = callees[(ranks[node - 1] || callees.length) - 1];
		path[depth] = node;
		fineParent[node] = path[depth - 1];
		fineItem[node] = pathCallers[depth].item;
	}
	return { fineParent, fineItem };
}

/**
 * Makes one node of the siblings that have one function. A parent comes before its children.
 * @param {{fineParent: Uint32Array, fineItem: Uint32Array}} fine
 */
function joinTiers({ fineParent, fineItem }) {
	const joined = new Uint32Array(fineItem.length);
	const parent = new Uint32Array(fineItem.length);
	const func = new Uint32Array(fineItem.length);
	const firstChild = new Uint32Array(fineItem.length);
	// A hash table of the other children. A Map would take several times as long.
	const shift = Math.clz32(fineItem.length) - 1;
	const slots = new Uint32Array(2 ** (32 - shift));
	let count = 1;
	for (let fine = 1; fine < fineItem.length; fine++) {
		const above = joined[fineParent[fine]];
		const own = fineItem[fine] >>> TIER_BITS;
		let node = (firstChild[above] = firstChild[above] || count);
		if (node < count && func[node] !== own) {
			let at = Math.imul(Math.imul(above, 0x85ebca6b) + own, 0x9e3779b1) >>> shift;
			while ((node = slots[at]) && (parent[node] !== above || func[node] !== own))
				at = (at + 1) & (slots.length - 1);
			node = slots[at] = node || count;
		}
		if (node === count) {
			parent[count] = above;
			func[count++] = own;
		}
		joined[fine] = node;
	}
	return { joined, parent: parent.subarray(0, count), func };
}

/**
 * For each node, its place in preorder.
 * @param {Uint32Array} parent
 */
function findPlaces(parent) {
	const sizes = new Uint32Array(parent.length).fill(1);
	for (let node = parent.length - 1; node; node--) sizes[parent[node]] += sizes[node];
	const places = new Uint32Array(parent.length);
	const next = new Uint32Array(parent.length).fill(1);
	for (let node = 1; node < parent.length; node++) {
		places[node] = next[parent[node]];
		next[parent[node]] += sizes[node];
		next[node] = places[node] + 1;
	}
	return places;
}

/** @param {Record<string, string>} answer to `tree` @returns {Promise<Shape>} */
async function readShape(answer) {
	const [rises, ranks, items, steps] = await Promise.all(
		[answer.rises, answer.ranks, answer.items, answer.steps].map(unpack),
	);
	const fine = readNodes(rises, ranks, items);
	const { joined, ...unordered } = joinTiers(fine);
	const places = findPlaces(unordered.parent);
	const [parent, func] = [new Uint32Array(places.length), new Uint32Array(places.length)];
	for (let node = 0; node < places.length; node++) {
		parent[places[node]] = places[unordered.parent[node]];
		func[places[node]] = unordered.func[node];
	}
	for (let node = 0; node < joined.length; node++) joined[node] = places[joined[node]];
	const fineNodes = new Uint32Array(steps.length);
	for (let i = 0, node = 0; i < steps.length; i++)
		fineNodes[i] = node += (steps[i] >>> 1) ^ -(steps[i] & 1);
	return {
		...fine,
		fineNodes,
		joined,
		nodes: fineNodes.map((node) => joined[node]),
		parent,
		func,
	};
}

/**
 * Sets the places of the nodes that lead to a weight to 1, and returns how many they are.
 * @param {Shape} shape
 * @param {Float64Array} weights by stack
 * @param {Uint32Array} places
 */
function markNeeded({ nodes, parent }, weights, places) {
	let count = 0;
	for (let stack = 0; stack < nodes.length; stack++)
		for (
			let node = weights[stack] ? nodes[stack] : 0;
			node && !places[node];
			node = parent[node]
		)
			count += places[node] = 1;
	return count;
}

/**
 * Makes a tree of those nodes and the root, and leaves in places where they are in it.
 * @param {Shape} shape @param {Uint32Array} places @param {number} count
 */
function keepNeeded({ parent: parents, func: funcs }, places, count) {
	const func = new Uint32Array(count);
	const parent = new Uint32Array(count);
	const size = new Uint32Array(count).fill(1);
	const depth = new Uint32Array(count);
	for (let node = 1, place = 1; place < count; node++) {
		if (!places[node]) continue;
		const above = places[parents[node]];
		func[place] = funcs[node];
		parent[place] = above;
		depth[place] = depth[above] + 1;
		places[node] = place++;
	}
	for (let place = count - 1; place; place--) size[parent[place]] += size[place];
	return { count, func, parent, size, depth };
}

/** @param {Float64Array} own @param {Uint32Array} parent */
function sumUp(own, parent) {
	const total = own.slice();
	for (let node = total.length - 1; node; node--) total[parent[node]] += total[node];
	return total;
}

/**
 * @param {Shape} shape
 * @param {Float64Array[]} weights of each side, by stack
 * @param {Pick<Tree, "functions" | "metric" | "tierKinds" | "scope">} meaning
 * @returns {Tree}
 */
function weighTree(shape, weights, meaning) {
	const { joined, fineParent, fineItem, fineNodes, nodes } = shape;
	const places = new Uint32Array(shape.parent.length);
	const count = weights.reduce((sum, side) => sum + markNeeded(shape, side, places), 1);
	const kept = keepNeeded(shape, places, count);
	const sides = weights.map((side) => {
		const own = new Float64Array(count);
		for (let stack = 0; stack < nodes.length; stack++) own[places[nodes[stack]]] += side[stack];
		return { own, total: sumUp(own, kept.parent) };
	});
	const tiers = () => {
		const own = new Float64Array(joined.length);
		weights[weights.length - 1].forEach((weight, stack) => (own[fineNodes[stack]] += weight));
		const totals = sumUp(own, fineParent);
		const sums = new Float64Array(count * meaning.tierKinds.length);
		for (let fine = 0; fine < totals.length; fine++)
			sums[places[joined[fine]] * meaning.tierKinds.length + (fineItem[fine] & TIER_MASK)] +=
				totals[fine];
		return sums;
	};
	return { ...kept, ...sides[sides.length - 1], ...meaning, sides, tiers, weights };
}

/**
 * @param {{rows: [number, string, number | string, string, number, string, number][]}} answer
 * @param {import("./types.js").About} about
 */
function readNames({ rows }, { classes: { categories } }) {
	/** @type {import("./types.js").Func[]} */
	const functions = [];
	const absent = {
		name: "",
		brief: "",
		object: "",
		module: "",
		category: categories[0],
		isUnnamed: false,
	};
	for (const [index, name, shorter, object, category, module, unnamed] of rows) {
		while (functions.length < index) functions.push(absent);
		functions[index] = {
			name,
			brief: typeof shorter === "number" ? name.slice(0, shorter) : shorter,
			object,
			module: module || object,
			category: categories[category],
			isUnnamed: unnamed > 0,
		};
	}
	return functions;
}

module.exports = { readShape, weighTree, readNames };
