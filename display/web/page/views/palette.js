// The ways to colour the frames of a flame graph, each with its legend.
"use strict";

const { colour } = require("../colours.js");
const { element } = require("../dom.js");
const { formatShare } = require("../format.js");
const { flatten } = require("./measure.js");

/** @typedef {import("../types.js").Tree} Tree */
/** @typedef {import("./branch.js").Branch} Branch */

/**
 * @typedef {object} Palette
 * @property {(branch: Branch) => string} fill
 * @property {(branch: Branch) => [string, number][]} [stripe] colours and their parts of the width
 * @property {{title: string, fill: string, note?: string}[]} legend
 */

const MODULE_COLOURS = [
	"--native",
	"--managed",
	"--c1",
	"--compiler",
	"--interpreter",
	"--vm",
	"--gc",
	"--kernel",
	"--generated",
];

/**
 * The exclusive weight in each class of functions that occurs.
 * @template K
 * @param {Tree} tree
 * @param {(func: import("../types.js").Func) => K} classify
 */
function sumClasses(tree, classify) {
	const { present, own } = flatten(tree);
	/** @type {Map<K, number>} */
	const sums = new Map();
	for (const func of present) {
		const key = classify(tree.functions[func]);
		sums.set(key, (sums.get(key) ?? 0) + own[func]);
	}
	return [...sums].sort((a, b) => b[1] - a[1]);
}

/** @param {Tree} tree @returns {Palette} */
function byKind(tree) {
	const sums = sumClasses(tree, ({ category }) => category);
	const fills = new Map(sums.map(([category]) => [category, colour(category.variable)]));
	const other = colour("--other");
	return {
		fill: ({ func }) => fills.get(tree.functions[func].category) ?? other,
		legend: sums.map(([category, own]) => ({
			title: category.title,
			fill: colour(category.variable),
			note: formatShare(own, tree.total[0]),
		})),
	};
}

/**
 * The first module of each category has the colour that the category has everywhere else.
 * @param {Tree} tree @param {string[]} modules
 */
function chooseColours({ functions }, modules) {
	const usual = modules.map(
		(module) => functions.find((func) => func.module === module)?.category.variable ?? "",
	);
	const spare = MODULE_COLOURS.filter((variable) => !usual.includes(variable));
	return usual.map((variable, i) =>
		usual.indexOf(variable) === i && MODULE_COLOURS.includes(variable)
			? variable
			: (spare.shift() ?? "--other"),
	);
}

/** @param {Tree} tree @returns {Palette} */
function byModule(tree) {
	const sums = sumClasses(tree, ({ module }) => module);
	const named = sums.filter(([title]) => title).slice(0, MODULE_COLOURS.length);
	const variables = chooseColours(
		tree,
		named.map(([title]) => title),
	);
	const legend = named.map(([title, own], i) => ({
		title,
		fill: colour(variables[i]),
		note: formatShare(own, tree.total[0]),
	}));
	const fills = new Map(legend.map(({ title, fill }) => [title, fill]));
	const other = colour("--other");
	const rest = named.reduce((left, [, own]) => left - own, tree.total[0]);
	if (named.length < sums.length)
		legend.push({ title: "Other", fill: other, note: formatShare(rest, tree.total[0]) });
	return { fill: ({ func }) => fills.get(tree.functions[func].module) ?? other, legend };
}

/**
 * A frame has the colour of its main tier, and a stripe if it ran in several.
 * @param {Tree} tree @returns {Palette}
 */
function byTier({ tierKinds }) {
	const fills = tierKinds.map(({ variable }) => colour(variable));
	return {
		fill: (branch) =>
			fills[branch.parent ? branch.tiers.indexOf(Math.max(...branch.tiers)) : 0],
		stripe: ({ tiers, total }) =>
			Math.max(...tiers) < 0.98 * total
				? tiers.map((weight, tier) => [fills[tier], weight / total])
				: [],
		legend: tierKinds.map(({ title }, tier) => ({ title, fill: fills[tier] })),
	};
}

/**
 * Red for more than the baseline and blue for less, in full from twice or half as much.
 * @param {number} factor by which the baseline is multiplied first
 * @returns {Palette}
 */
function byChange(factor) {
	const [same, worse, better] = ["--other", "--worse", "--better"].map(colour);
	/** @param {number} before @param {number} after */
	const mix = (before, after) => {
		const percent = Math.round(
			100 * Math.min(Math.abs(Math.log2(after / before) || 0), 1) ** 0.7,
		);
		return `color-mix(in srgb, ${after > before ? worse : better} ${percent}%, ${same})`;
	};
	/** @type {[string, number][]} */
	const steps = [
		["Half or less", 0.5],
		["−20%", 0.8],
		["Same", 1],
		["+25%", 1.25],
		["Double or more", 2],
	];
	return {
		fill: ({ totals, total }) => mix(totals[0] * factor, total),
		legend: steps.map(([title, ratio]) => ({ title, fill: mix(1, ratio) })),
	};
}

/** @param {Palette["legend"]} entries */
function legendOf(entries) {
	return entries.map(({ title, fill, note }) =>
		element(
			"span",
			{ title: note ? `Exclusive share of ${title}` : "" },
			element("span", { className: "swatch", style: { background: fill } }),
			title,
			element("span", { className: "muted" }, note ? ` ${note}` : ""),
		),
	);
}

module.exports = { byKind, byModule, byTier, byChange, legendOf };
