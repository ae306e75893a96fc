// Which rows of a tree of calls are open, and which a search leaves.
"use strict";

/** @typedef {import("../types.js").Tree} Tree */
/** @typedef {import("./branch.js").Branch} Branch */

const MOST_OPENED_AT_ONCE = 20000;
const HOT_PATH_SHARE = 0.05;

/**
 * Marks the nodes that match or lead to a match.
 * @param {Tree} tree @param {Uint8Array} matches
 */
function findWays({ count, func, parent }, matches) {
	const ways = new Uint8Array(count);
	for (let node = count - 1; node > 0; node--)
		if (matches[func[node]] || ways[node]) ways[node] = ways[parent[node]] = 1;
	return ways;
}

class Outline {
	/** @param {Branch} root @param {Uint8Array | null} matches */
	constructor(root, matches) {
		this.root = root;
		this.matches = matches;
		this.ways = matches && !root.leaves ? findWays(root.tree, matches) : null;
		this.opened = new Set([root]);
		if (this.ways) this.openAll(root, (branch) => !matches?.[branch.func]);
		else if (!root.leaves) this.openHotPath(root);
	}

	/**
	 * A search leaves the matches, with what is above and below them.
	 * @param {Branch} branch @param {boolean} isInMatch
	 */
	childrenOf(branch, isInMatch) {
		const { matches, ways } = this;
		if (!matches || isInMatch) return branch.children;
		return branch.children.filter(({ func, nodes }) => (ways ? ways[nodes[0]] : matches[func]));
	}

	/**
	 * Level by level, so that a limit leaves out what is deep.
	 * @param {Branch} top @param {(branch: Branch) => boolean} [wanted]
	 */
	openAll(top, wanted = () => true) {
		const queue = [top];
		for (let i = 0; i < queue.length && queue.length < MOST_OPENED_AT_ONCE; i++) {
			if (!wanted(queue[i])) continue;
			this.opened.add(queue[i]);
			for (const child of this.childrenOf(queue[i], top !== this.root)) queue.push(child);
		}
	}

	/**
	 * Returns its end.
	 * @param {Branch} top
	 */
	openHotPath(top) {
		for (let at = top; ;) {
			const next = at.children.find(({ isOpaque }) => !isOpaque);
			if (!next || next.total < HOT_PATH_SHARE * top.total) return at;
			this.opened.add(at);
			at = next;
		}
	}

	/**
	 * Opens what was open in the outline of another selection.
	 * @param {Outline} other
	 */
	imitate(other) {
		const twins = new Map([[other.root, this.root]]);
		for (const branch of other.rows()) {
			if (!branch.parent || !other.opened.has(branch)) continue;
			const twin = twins
				.get(branch.parent)
				?.children.find(({ func }) => func === branch.func);
			if (twin) twins.set(branch, twin);
			if (twin) this.opened.add(twin);
		}
	}

	rows() {
		const rows = [];
		const pending = [{ branch: this.root, isInMatch: false }];
		for (let next; (next = pending.pop());) {
			const isInMatch = next.isInMatch || Boolean(this.matches?.[next.branch.func]);
			rows.push(next.branch);
			if (!this.opened.has(next.branch)) continue;
			const children = this.childrenOf(next.branch, isInMatch);
			for (let i = children.length; i--;) pending.push({ branch: children[i], isInMatch });
		}
		return rows;
	}
}

module.exports = { Outline };
