// A tree of calls, from the callers down or from the leaves up. Children are made when they are
// first asked for, since a whole inverted tree can be a thousand times the size of the profile.
"use strict";

const { remembered, compareNames } = require("./measure.js");

/** @typedef {import("../types.js").Tree} Tree */

const CODE_LENGTH = 5;

const tiersOf = remembered((/** @type {Tree} */ tree) => tree.tiers());

/** A short word for a function that, unlike its number, is the same whenever the page is opened. */
const codeOf = remembered((/** @type {import("../types.js").Func} */ { name, object }) => {
	let hash = 0x811c9dc5;
	for (const character of `${object} ${name}`)
		hash = Math.imul(hash ^ (character.codePointAt(0) ?? 0), 0x01000193);
	return (hash >>> 0).toString(36).padStart(CODE_LENGTH, "0").slice(-CODE_LENGTH);
});

class Branch {
	/**
	 * @param {Tree} tree
	 * @param {Branch | null} parent
	 * @param {number[]} nodes those that it stands for: one, unless the tree is inverted
	 * @param {number[] | null} leaves if it is inverted, the node at which each one's stack ends
	 */
	constructor(tree, parent, nodes, leaves) {
		this.tree = tree;
		this.parent = parent;
		this.nodes = nodes;
		this.leaves = leaves;
		/** @type {number} */
		this.depth = parent ? parent.depth + 1 : 0;
		this.func = parent ? tree.func[nodes[0]] : 0;
		/** For each side. */
		this.totals = tree.sides.map(({ own, total }) =>
			leaves ? leaves.reduce((sum, leaf) => sum + own[leaf], 0) : total[nodes[0]],
		);
		this.total = this.totals[this.totals.length - 1];
		/** @type {Branch[]} */
		this.made = [];
		/** The weight from which children have been made. */
		this.least = Infinity;
		/** @type {number[] | null} */
		this.split = null;
	}

	get hasChildren() {
		if (!this.leaves) return this.tree.size[this.nodes[0]] > 1;
		return this.nodes.some((node) => (this.parent ? this.tree.parent[node] : node));
	}

	/** Such as <JVM-System>, which may be heavy and yet leads nowhere. */
	get isOpaque() {
		return !this.tree.functions[this.func].object && !this.hasChildren;
	}

	/** The heaviest first. */
	get children() {
		return this.childrenFrom(0);
	}

	/**
	 * At least those that weigh so much on all sides together. The others are often most.
	 * @param {number} least @returns {Branch[]}
	 */
	childrenFrom(least) {
		if (this.least <= least) return this.made;
		const found = this.leaves ? this.findCallers(this.leaves, least) : this.findCallees(least);
		const known = new Map(this.made.map((child) => [child.func, child]));
		this.least = least;
		this.made = found
			.map((child) => known.get(child.func) ?? child)
			.sort((a, b) => b.total - a.total || compareNames(this.tree, a.func, b.func));
		return this.made;
	}

	/** @param {number} least @returns {Branch[]} */
	findCallees(least) {
		const { size, sides } = this.tree;
		const [node] = this.nodes;
		const found = [];
		for (let child = node + 1; child < node + size[node]; child += size[child]) {
			let weight = 0;
			for (const { total } of sides) weight += total[child];
			if (weight >= least) found.push(new Branch(this.tree, this, [child], null));
		}
		return found;
	}

	/** @param {number[]} leaves @param {number} least @returns {Branch[]} */
	findCallers(leaves, least) {
		const { func, parent, sides } = this.tree;
		/** @type {Map<number, {nodes: number[], leaves: number[], weight: number}>} */
		const groups = new Map();
		this.nodes.forEach((node, i) => {
			const next = this.parent ? parent[node] : node;
			if (!next) return;
			let group = groups.get(func[next]);
			if (!group) groups.set(func[next], (group = { nodes: [], leaves: [], weight: 0 }));
			group.nodes.push(next);
			group.leaves.push(leaves[i]);
			for (const { own } of sides) group.weight += own[leaves[i]];
		});
		return [...groups.values()]
			.filter(({ weight }) => weight >= least)
			.map((group) => new Branch(this.tree, this, group.nodes, group.leaves));
	}

	/** Its weight in each tier. Inverted, a stack is split as all through its node are. */
	get tiers() {
		if (this.split) return this.split;
		const all = tiersOf(this.tree);
		const { own, total } = this.tree;
		const split = this.tree.tierKinds.map(() => 0);
		this.nodes.forEach((node, i) => {
			const part = this.leaves ? own[this.leaves[i]] / total[node] || 0 : 1;
			for (let tier = 0; tier < split.length; tier++)
				split[tier] += part * all[node * split.length + tier];
		});
		return (this.split = split);
	}

	/** The root first, and itself last. */
	get lineage() {
		const branches = [];
		for (let at = /** @type {Branch | null} */ (this); at; at = at.parent) branches.push(at);
		return branches.reverse();
	}

	/** The way to it from the root, for the URL. */
	get path() {
		const codes = this.lineage.slice(1).map(({ func }) => codeOf(this.tree.functions[func]));
		return codes.join("");
	}

	/**
	 * The branch that a path leads to, or the last on its way that there is.
	 * @param {string} path
	 */
	follow(path) {
		let at = /** @type {Branch} */ (this);
		for (let i = 0; i < path.length; i += CODE_LENGTH) {
			const code = path.slice(i, i + CODE_LENGTH);
			const next = at.children.find(({ func }) => codeOf(this.tree.functions[func]) === code);
			if (!next) break;
			at = next;
		}
		return at;
	}
}

const topDown = remembered((/** @type {Tree} */ tree) => new Branch(tree, null, [0], null));

const bottomUp = remembered((/** @type {Tree} */ tree) => {
	const leaves = [];
	for (let node = 0; node < tree.count; node++)
		if (tree.sides.some(({ own }) => own[node])) leaves.push(node);
	return new Branch(tree, null, leaves, leaves);
});

module.exports = { Branch, topDown, bottomUp };
