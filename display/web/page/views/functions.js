// The sortable list of functions.
"use strict";

const { element } = require("../dom.js");
const columnsOf = require("./columns.js");
const { createSearch, toolbar, keysOf, requireSamples } = require("./controls.js");
const { FOCUS_KEYS, focused, focusOn, openCode, createFocusBar } = require("./focus.js");
const { flatten, remembered, compareNames } = require("./measure.js");
const { Table, sortRows } = require("./table.js");

/** @typedef {import("../types.js").Page} Page */
/** @typedef {import("../types.js").Tree} Tree */
/** @typedef {import("./table.js").Column<number>} Column */

const byName = remembered((/** @type {Tree} */ tree) =>
	[...flatten(tree).present].sort((a, b) => compareNames(tree, a, b)),
);

/**
 * A table of a tree's functions under <Total>, whose cursor is the focus.
 * @param {Page} page
 * @param {string} sortKey where the state keeps its order
 * @param {string} usual the order at first
 */
function createFunctionTable(page, sortKey, usual) {
	/** @type {Tree} */
	let tree;
	/** @type {unknown[]} */
	let inputs = [];
	/** @type {Table<number>} */
	const table = new Table("Functions", {
		pick: (func) => page.set(focusOn(tree, func), true),
		open: (func) => openCode(page, tree, func),
		sort: (order) => page.set({ own: { [sortKey]: order === usual ? "" : order } }),
	});
	return {
		table,
		/**
		 * @param {Tree} current
		 * @param {Column[]} weights
		 * @param {Uint8Array | null} matches
		 * @param {string} [variant] differs if the columns have other values for the same tree
		 */
		update(current, weights, matches, variant) {
			const { own } = page.state;
			const order = own[sortKey] ?? usual;
			const columns = [
				...weights,
				columnsOf.nameColumn(page, current, Number),
				columnsOf.moduleColumn(current, Number),
			];
			const before = inputs;
			let { rows } = table;

			tree = current;
			inputs = [tree, order, own.find, variant];
			if (inputs.some((input, i) => input !== before[i])) {
				const found = byName(tree).filter((func) => !matches || matches[func]);
				rows = [0, ...sortRows(found, columns, order)];
			}
			const cursor = rows.indexOf(focused(page.state, tree));
			const hasMoved = rows[cursor] !== table.rows[table.cursor] || tree !== before[0];
			table.show(columns, rows, order);
			table.mark(cursor);
			if (hasMoved && cursor >= 0) table.reveal();
			else if (order !== before[1]) table.root.scrollTop = 0;
		},
	};
}

/** @type {import("../types.js").View} */
const view = {
	id: "functions",
	title: "Functions",
	keys: [["↑ ↓ Enter", "Move, and open the source"], ["/", "Find"], ...FOCUS_KEYS],
	command({ own: { sort = "own" }, metric }) {
		const sign = sort.startsWith("-") ? "-" : "";
		const key = new Map([
			["total", `i.${metric}`],
			["own", `e.${metric}`],
			["name", "name"],
		]).get(sort.slice(sign.length));
		return [...(key && sort !== "own" ? ["-sort", sign + key] : []), "-functions"];
	},
	create(root, page) {
		const search = createSearch(page);
		const count = element("span", { className: "muted end" });
		const list = createFunctionTable(page, "sort", "own");
		const bar = createFocusBar(
			page,
			"Click a heading to sort. Double-click a row for its source.",
		);
		root.append(toolbar(search.root, count), list.table.root, bar.root);
		return {
			update(state, tree) {
				requireSamples(page, tree);
				const { own, total, present } = flatten(tree);
				const scale = columnsOf.scaleOf(page, tree);
				const weights = [
					columnsOf.weightColumn(columnsOf.EXCLUSIVE, scale, (func) => own[func]),
					columnsOf.weightColumn(columnsOf.INCLUSIVE, scale, (func) => total[func]),
				];
				bar.update(tree, focused(state, tree));
				list.update(tree, weights, search.update(tree));
				const shown = list.table.rows.length - 1;
				count.textContent = `${shown < present.length ? `${shown} of ` : ""}${present.length} functions`;
			},
			key: keysOf(list.table, search, bar.keys),
		};
	},
};

module.exports = { view, createFunctionTable };
