// How a change from the baseline is shown, in a table and in a tooltip.
"use strict";

const { element } = require("../dom.js");
const { formatWeight } = require("../format.js");
const { lengthOf, putBar, weightColumn, withUnit } = require("./columns.js");
const { flatten } = require("./measure.js");
const { tipTitle, tipTable, weightFact } = require("./tip.js");

/** @typedef {import("../types.js").Page} Page */
/** @typedef {import("../types.js").Tree} Tree */

/** @param {number} delta @param {Tree} tree */
const formatDelta = (delta, tree) =>
	(delta < 0 ? "-" : "+") + formatWeight(Math.abs(delta), tree.metric);

/**
 * As mx display prints it.
 * @param {number} before @param {number} after
 */
const formatRatio = (before, after) =>
	before ? `× ${(after / before).toFixed(3)}` : after ? "new" : "-";

/**
 * @param {Page} page
 * @param {Tree} tree
 * @param {"own" | "total"} flavour
 * @param {Set<number>} marked
 * @returns {import("./table.js").Column<number>[]}
 */
function changeColumns({ state: { log } }, tree, flavour, marked) {
	const { sides, present } = flatten(tree);
	const [before, after] = [sides[0][flavour], sides[sides.length - 1][flavour]];
	/** @param {number} func */
	const delta = (func) => after[func] - before[func];
	const largest = present.reduce((most, func) => Math.max(most, Math.abs(delta(func))), 0);
	const scale = { metric: tree.metric, log, longest: Math.max(before[0], after[0]) };
	return [
		weightColumn(
			{ key: "before", title: "Baseline" },
			{ ...scale, whole: before[0] },
			(func) => before[func],
		),
		weightColumn(
			{ key: "after", title: "Compared" },
			{ ...scale, whole: after[0] },
			(func) => after[func],
		),
		{
			key: "delta",
			title: withUnit("Change", tree.metric),
			help: "Sorts by the size of the change, up or down",
			width: "17ch",
			numeric: true,
			value: (func) => Math.abs(delta(func)),
			fill(func, cell) {
				putBar(cell, lengthOf(delta(func), largest, log));
				cell.classList.add(delta(func) > 0 ? "worse" : "better");
				return [
					formatDelta(delta(func), tree),
					element("strong", { className: "mark" }, marked.has(func) ? "*" : ""),
				];
			},
		},
		{
			key: "ratio",
			title: "Ratio",
			width: "11ch",
			numeric: true,
			value: (func) => after[func] / before[func] || 0,
			fill: (func) => [formatRatio(before[func], after[func])],
		},
	];
}

/** @param {import("./branch.js").Branch} branch */
function describeChange({ tree, func, totals: [before], total }) {
	return [
		tipTitle(tree, func),
		tipTable([
			weightFact("Baseline", tree, before, tree.sides[0].total[0]),
			weightFact("Compared", tree, total),
			{
				title: "Change",
				cells: [formatDelta(total - before, tree), formatRatio(before, total)],
			},
		]),
	];
}

module.exports = { changeColumns, describeChange };
