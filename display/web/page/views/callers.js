// One function between its callers and its callees, as a table and as a graph.
"use strict";

const { element } = require("../dom.js");
const { weightColumn, scaleOf, nameColumn } = require("./columns.js");
const { createChoice, toolbar, keysOf, requireSamples } = require("./controls.js");
const { focusOn, openCode, createFocusBar, requireFocus } = require("./focus.js");
const { CallGraph } = require("./graph.js");
const { findNeighbours, flatten } = require("./measure.js");
const { createPicker } = require("./picker.js");
const { Table } = require("./table.js");

/** @typedef {import("../types.js").Page} Page */
/** @typedef {import("../types.js").Tree} Tree */
/** @typedef {import("./measure.js").Neighbour & {role: string}} Row */

/**
 * As in mx display, the heaviest of each kind is first.
 * @param {Tree} tree @param {number} centre @returns {Row[]}
 */
function rowsOf(tree, centre) {
	const { callers, callees } = findNeighbours(tree, centre);
	return [
		...callers.map((each) => ({ ...each, role: "caller" })),
		{ func: centre, weight: flatten(tree).own[centre], role: "self" },
		...callees.map((each) => ({ ...each, role: "callee" })),
	];
}

/**
 * @param {Page} page
 * @param {Tree} tree
 * @param {number} centre
 * @returns {import("./table.js").Column<Row>[]}
 */
function columnsOf(page, tree, centre) {
	const heading = {
		key: "weight",
		title: "Attributed",
		help: "The part of the function's inclusive weight",
	};
	const scale = { ...scaleOf(page, tree), longest: flatten(tree).total[centre] };
	return [
		{ key: "role", title: "Role", width: "9ch", fill: ({ role }) => [role] },
		weightColumn(heading, scale, ({ weight }) => weight),
		nameColumn(page, tree, ({ func }) => func),
	];
}

/** @type {import("../types.js").View} */
const view = {
	id: "callers",
	title: "Callers",
	keys: [
		["↑ ↓ Enter", "Move in the table, and centre on a function"],
		["+ - =", "Zoom the graph in, out, and to all of it"],
		["↑ ↓ ← →", "Pan the graph, after Tab has reached it"],
		["s, a", "Show the source, the assembly"],
		["/", "Go to a function"],
	],
	command: ({ focus }) => (focus ? ["-csingle", focus] : ["-callers-callees"]),
	create(root, page) {
		/** @type {{tree: Tree, centre: number} | null} */
		let shown = null;
		/** @type {Table<Row>} */
		const table = new Table("Callers and callees", {
			open({ func, role }) {
				if (shown && role === "self") openCode(page, shown.tree, func);
				else if (shown) page.set(focusOn(shown.tree, func));
			},
			decorate: ({ role }, line) => line.classList.add(role),
		});
		const graph = new CallGraph(page);
		const picker = createPicker(page);
		const reach = createChoice(
			page,
			"reach",
			"Levels",
			[
				["2", "2"],
				["4", "4"],
				["8", "8"],
			],
			{ camera: "" },
		);
		const zoom = [
			["-", "−"],
			["+", "+"],
			["=", "Fit"],
		].map(([key, title]) =>
			element("button", { onclick: graph.keys.get(key), title: `Key: ${key}` }, title),
		);
		const bar = createFocusBar(page, "");
		root.append(
			toolbar(
				picker.root,
				element(
					"span",
					{ className: "muted end" },
					"Double-click a row, or click a box, to centre on it",
				),
				reach.root,
				element(
					"span",
					{ className: "choice" },
					element("span", { className: "muted" }, "Zoom"),
					...zoom,
				),
			),
			element("div", { className: "split" }, table.root, graph.root),
			bar.root,
		);
		return {
			update(_state, tree) {
				requireSamples(page, tree);
				const centre = requireFocus(page, tree);
				const isNew = shown?.tree !== tree || shown.centre !== centre;
				shown = { tree, centre };
				picker.update(tree);
				bar.update(tree, centre);
				table.show(
					columnsOf(page, tree, centre),
					isNew ? rowsOf(tree, centre) : table.rows,
				);
				if (isNew) table.mark(table.rows.findIndex(({ role }) => role === "self"));
				if (isNew) table.reveal(true);
				graph.show(tree, centre, Number(reach.update()));
			},
			key: keysOf(graph, graph.keys, table, picker, bar.keys),
		};
	},
};

module.exports = { view };
