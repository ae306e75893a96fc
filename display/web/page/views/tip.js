// The content of tooltips.
"use strict";

const { element, swatch } = require("../dom.js");
const { formatAmount, formatShare } = require("../format.js");

/** @typedef {import("../types.js").Tree} Tree */

/** @param {Tree} tree @param {number} func */
function tipTitle({ functions }, func) {
	const { name, object } = functions[func];
	return element(
		"div",
		{ className: "tip-title" },
		element("strong", {}, name),
		element("div", { className: "muted" }, object),
	);
}

/** @typedef {{title: string, cells: string[], variable?: string}} Fact */

/** @param {Fact[]} facts */
function tipTable(facts) {
	const rows = facts.map(({ title, cells, variable }) =>
		element(
			"tr",
			{},
			element("th", {}, variable ? swatch(variable) : "", title),
			...cells.map((cell) => element("td", {}, cell)),
		),
	);
	return element("table", { className: "tip-facts" }, ...rows);
}

/**
 * @param {string} title
 * @param {Tree} tree
 * @param {number} weight
 * @param {number} [whole]
 * @returns {Fact}
 */
function weightFact(title, tree, weight, whole = tree.total[0]) {
	return { title, cells: [formatAmount(weight, tree.metric), formatShare(weight, whole)] };
}

module.exports = { tipTitle, tipTable, weightFact };
