// The view with the flame graph.
"use strict";

const { topDown, bottomUp } = require("./branch.js");
const { createChoice, createSearch, toolbar, keysOf, requireSamples } = require("./controls.js");
const { FLAME_KEYS, Flames } = require("./flames.js");
const { FOCUS_KEYS, createFocusBar } = require("./focus.js");
const { byKind, byModule, byTier } = require("./palette.js");
const { tipTitle, tipTable, weightFact } = require("./tip.js");

/** @typedef {import("../types.js").Page} Page */
/** @typedef {import("./branch.js").Branch} Branch */

/** @param {Branch} branch @param {boolean} withTiers */
function describe(branch, withTiers) {
	const { tree, total, parent, leaves } = branch;
	const facts = [weightFact(leaves ? "Attributed" : "Inclusive", tree, total)];
	if (!leaves && parent) facts.push(weightFact("Exclusive", tree, tree.own[branch.nodes[0]]));
	if (withTiers && !leaves && branch.tiers[0] < total)
		tree.tierKinds.forEach(({ title, variable }, tier) => {
			const weight = branch.tiers[tier];
			if (weight) facts.push({ ...weightFact(title, tree, weight, total), variable });
		});
	return [tipTitle(tree, branch.func), tipTable(facts)];
}

/** @param {Page} page @param {Flames} flames @param {string} key in the state */
function createInversion(page, flames, key) {
	return createChoice(
		page,
		key,
		"",
		[
			["down", "Top-down"],
			["up", "Inverted"],
		],
		{
			[flames.zoomKey]: "",
			[flames.cursorKey]: "",
		},
	);
}

/** @type {import("../types.js").View} */
const view = {
	id: "flame",
	title: "Flame graph",
	keys: [...FLAME_KEYS, ["k", "Colour in the next way"], ...FOCUS_KEYS],
	command: ({ own }) => [own.from === "up" ? "-bottomup" : "-calltree"],
	create(root, page) {
		const hasTiers = page.about.has.jvm && page.about.sides.length === 1;
		/** @type {[string, string][]} */
		const ways = [
			["tier", "Tier"],
			["module", "Module"],
			["kind", "Kind"],
		];
		const flames = new Flames(page, "f");
		const search = createSearch(page);
		const inversion = createInversion(page, flames, "from");
		const colouring = createChoice(page, "colour", "Colour", ways.slice(hasTiers ? 0 : 1));
		const bar = createFocusBar(
			page,
			"Click a frame to zoom to it. Double-click it for its source.",
		);
		root.append(
			toolbar(inversion.root, colouring.root, flames.reset, search.root, flames.legend),
			flames.root,
			bar.root,
		);
		return {
			update(_state, tree) {
				requireSamples(page, tree);
				const way = colouring.update();
				const func = flames.show({
					root: inversion.update() === "up" ? bottomUp(tree) : topDown(tree),
					palette:
						way === "tier"
							? byTier(tree)
							: way === "kind"
								? byKind(tree)
								: byModule(tree),
					matches: search.update(tree),
					weigh: ({ total }) => total,
					describe: (branch) => describe(branch, hasTiers),
				});
				bar.update(tree, func);
			},
			key: keysOf(
				flames,
				search,
				bar.keys,
				new Map([
					["i", inversion.next],
					["k", colouring.next],
				]),
			),
		};
	},
};

module.exports = { view, createInversion };
