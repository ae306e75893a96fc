// The columns that the tables of functions share.
"use strict";

const { element, swatch } = require("../dom.js");
const { formatWeight, formatShare } = require("../format.js");
const { openCode } = require("./focus.js");

/** @typedef {import("../types.js").Metric} Metric */
/** @typedef {import("../types.js").Page} Page */
/** @typedef {import("../types.js").Tree} Tree */
/** @template R @typedef {import("./table.js").Column<R>} Column */

const LOG_RANGE = 1e4;

const EXCLUSIVE = { key: "own", title: "Exclusive", help: "In the function's own code" };
const INCLUSIVE = { key: "total", title: "Inclusive", help: "With all that it calls" };

/**
 * How long to draw a part, from 0 to 1. The logarithmic scale spans four powers of ten.
 * @param {number} part @param {number} whole @param {boolean} log
 */
function lengthOf(part, whole, log) {
	const share = whole ? Math.min(Math.abs(part) / whole, 1) : 0;
	return log ? Math.log1p(share * LOG_RANGE) / Math.log1p(LOG_RANGE) : share;
}

/** @param {string} title @param {Metric} metric */
function withUnit(title, { unit }) {
	return unit ? `${title} (${unit === "ns" ? "s" : unit})` : title;
}

/**
 * Draws a bar behind a cell's text.
 * @param {HTMLElement} cell @param {number} length
 */
function putBar(cell, length) {
	cell.classList.add("barred");
	cell.style.setProperty("--length", `${100 * length}%`);
}

/**
 * A weight with its share, on a bar. A row whose value is NaN has none.
 * @template R
 * @param {{key: string, title: string, help?: string}} heading
 * @param {{metric: Metric, whole: number, log: boolean, longest?: number}} scale
 * @param {(row: R) => number} value
 * @returns {Column<R>}
 */
function weightColumn(heading, { metric, whole, log, longest = whole }, value) {
	return {
		...heading,
		title: withUnit(heading.title, metric),
		width: `${Math.max(formatWeight(whole, metric).length, 7) + 11}ch`,
		numeric: true,
		value,
		fill(row, cell) {
			const weight = value(row);
			if (Number.isNaN(weight)) return [];
			putBar(cell, lengthOf(weight, longest, log));
			cell.classList.toggle("muted", !weight);
			return [
				element("span", { className: "weight" }, formatWeight(weight, metric)),
				element("span", { className: "share" }, formatShare(weight, whole)),
			];
		},
	};
}

/** @param {Page} page @param {Tree} tree */
function scaleOf({ state }, tree) {
	return { metric: tree.metric, whole: tree.total[0], log: state.log };
}

/**
 * Its parameters are fainter.
 * @param {import("../types.js").Func} func
 */
function splitName({ name, brief }) {
	const stem = name.startsWith(brief) ? brief : name;
	return [stem, element("span", { className: "muted" }, name.slice(stem.length))];
}

/**
 * A function's name, and the way to its source.
 * @param {Page} page @param {Tree} tree @param {number} func
 */
function nameOf(page, tree, func) {
	const { name, category, object } = tree.functions[func];
	const parts = [
		swatch(category.variable),
		element("span", { className: "name", title: name }, ...splitName(tree.functions[func])),
	];
	const onclick = () => openCode(page, tree, func);
	if (object)
		parts.push(element("button", { className: "link", tabIndex: -1, onclick }, "source"));
	return parts;
}

/**
 * @template R
 * @param {Page} page
 * @param {Tree} tree
 * @param {(row: R) => number} funcOf
 * @returns {Column<R>}
 */
function nameColumn(page, tree, funcOf) {
	return {
		key: "name",
		title: "Function",
		width: "minmax(0, 1fr)",
		value: (row) => tree.functions[funcOf(row)].name,
		fill: (row) => nameOf(page, tree, funcOf(row)),
	};
}

/** @template R @param {Tree} tree @param {(row: R) => number} funcOf @returns {Column<R>} */
function moduleColumn(tree, funcOf) {
	/** @param {R} row */
	const value = (row) => tree.functions[funcOf(row)].object;
	return {
		key: "module",
		title: "Module",
		width: "22ch",
		value,
		fill: (row) => [
			element("span", { className: "name muted", title: value(row) }, value(row)),
		],
	};
}

module.exports = {
	EXCLUSIVE,
	INCLUSIVE,
	lengthOf,
	withUnit,
	putBar,
	weightColumn,
	scaleOf,
	splitName,
	nameOf,
	nameColumn,
	moduleColumn,
};
