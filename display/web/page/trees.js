// Makes a Tree of the nodes that display/web/trees.c has packed, and of weights for them.
"use strict";

const { TIERS } = require("./colours.js");
const { unpack } = require("./columns.js");

/** @typedef {import("./types.js").Tree} Tree */

const TIER_BITS = 3;
const TIER_MASK = (1 << TIER_BITS) - 1;

/**
 * The packed nodes are "fine": a function has one for each tier that it ran in.
 * @typedef {object} Shape
 * @property {Uint32Array} fineParent
 * @property {Uint32Array} fineItem
 * @property {Uint32Array} joined for each fine node, the one of those below that it is part of
 * @property {number} count
 * @property {Uint32Array} parent which comes before its children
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

/** @param {{rises: string, ranks: string, items: string}} packed @returns {Promise<Shape>} */
async function readShape(packed) {
	const [rises, ranks, items] = await Promise.all(
		[packed.rises, packed.ranks, packed.items].map(unpack),
	);
	return joinTiers(readNodes(rises, ranks, items));
}

/** @param {{fineParent: Uint32Array, fineItem: Uint32Array}} fine @returns {Shape} */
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
	return { fineParent, fineItem, joined, count, parent, func };
}

/**
 * For each joined node, the size of its subtree of nodes with weight.
 * @param {Shape} shape @param {Float64Array[]} weights
 */
function measure({ joined, count, parent }, weights) {
	const sizes = new Uint32Array(count);
	sizes[0] = 1;
	for (const own of weights)
		for (let fine = 0; fine < own.length; fine++) if (own[fine]) sizes[joined[fine]] = 1;
	for (let node = count - 1; node; node--)
		if (sizes[node]) sizes[parent[node]] = (sizes[parent[node]] || 1) + sizes[node];
	return sizes;
}

/**
 * Puts those nodes in preorder, and leaves their places in sizes.
 * @param {Shape} shape @param {Uint32Array} sizes
 */
function arrange(shape, sizes) {
	const count = sizes[0];
	const [func, parent, size, depth] = [0, 1, 2, 3].map(() => new Uint32Array(count));
	size[0] = 1;
	sizes[0] = 0;
	for (let node = 1; node < shape.count; node++) {
		if (!sizes[node]) continue;
		const above = sizes[shape.parent[node]];
		const place = above + size[above];
		size[above] += sizes[node];
		sizes[node] = place;
		func[place] = shape.func[node];
		parent[place] = above;
		size[place] = 1;
		depth[place] = depth[above] + 1;
	}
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
 * @param {Float64Array[]} weights of each side, by fine node
 * @param {Pick<Tree, "functions" | "metric">} meaning
 * @returns {Tree}
 */
function weighTree(shape, weights, meaning) {
	const { joined, fineParent, fineItem } = shape;
	const places = measure(shape, weights);
	const nodes = arrange(shape, places);
	const sides = weights.map((fineOwn) => {
		const own = new Float64Array(nodes.count);
		for (let fine = 0; fine < fineOwn.length; fine++)
			if (fineOwn[fine]) own[places[joined[fine]]] += fineOwn[fine];
		return { own, total: sumUp(own, nodes.parent) };
	});
	const tiers = () => {
		const totals = sumUp(weights[weights.length - 1], fineParent);
		const sums = new Float64Array(nodes.count * TIERS.length);
		for (let fine = 0; fine < totals.length; fine++)
			sums[places[joined[fine]] * TIERS.length + (fineItem[fine] & TIER_MASK)] +=
				totals[fine];
		return sums;
	};
	return { ...nodes, ...sides[sides.length - 1], ...meaning, sides, tiers };
}

/**
 * Enters the rows of the answer to `names`.
 * @param {import("./types.js").Func[]} functions
 * @param {[number, string, number | string, string, number][]} rows
 */
function addNames(functions, rows) {
	const unnamed = { name: "", brief: "", object: "", category: 0 };
	for (const [index, name, shorter, object, category] of rows) {
		const brief = typeof shorter === "number" ? name.slice(0, shorter) : shorter;
		while (functions.length < index) functions.push(unnamed);
		functions[index] = { name, brief, object, category };
	}
	return functions;
}

module.exports = { readShape, weighTree, addNames };
