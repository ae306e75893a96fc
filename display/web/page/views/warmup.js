// When a JVM got fast, what it did until then, and which methods were late.
"use strict";

const { WORK } = require("../colours.js");
const { element, swatch } = require("../dom.js");
const { formatAmount, formatSeconds, formatWeight } = require("../format.js");
const { lengthOf, putBar } = require("./columns.js");
const { createChoice, toolbar, keysOf } = require("./controls.js");
const { openCode } = require("./focus.js");
const { remembered } = require("./measure.js");
const { TIME } = require("./summary.js");
const { Table, sortRows } = require("./table.js");
const { drawWarmup } = require("./warmup-chart.js");
const { WORK_KEYS, sliceWidth, askWarmup } = require("./warmup-data.js");

/** @typedef {import("../types.js").Page} Page */
/** @typedef {import("../types.js").Tree} Tree */
/** @typedef {import("./table.js").Column<any>} Column */

/** @param {string} key @param {string} title @param {string} width @param {boolean} [numeric] @returns {Column} */
function plainColumn(key, title, width, numeric = false) {
	/** @param {any} row */
	const value = (row) => row[key] ?? "";
	const fill = (/** @type {any} */ row) => [element("span", { className: "name", title: value(row) }, String(value(row)))];
	return { key, title, width, numeric, value, fill };
}

/** @param {string} key @param {string} title @param {(row: any) => number} [length] of its bar @returns {Column} */
function timeColumn(key, title, length) {
	return {
		...plainColumn(key, `${title} (s)`, `${title.length + 9}ch`, true),
		fill(row, cell) {
			if (length) putBar(cell, length(row));
			return [row[key] === null || row[key] < 0 ? "" : formatWeight(row[key], TIME)];
		},
	};
}

/** @param {any[]} late @param {boolean} log */
function lateColumns(late, log) {
	const longest = Math.max(...late.map(({ interpreter, c1 }) => Math.max(interpreter, c1)));
	return [
		timeColumn("interpreter", "Interp.", ({ interpreter }) => lengthOf(interpreter, longest, log)),
		timeColumn("c1", "C1", ({ c1 }) => lengthOf(c1, longest, log)),
		plainColumn("tier", "Final tier", "12ch", true),
		timeColumn("reached", "At"),
		plainColumn("name", "Methods with the most time below their final tier", "minmax(0, 1fr)"),
	];
}

const TRAP_COLUMNS = [
	timeColumn("invalidated", "At"),
	plainColumn("tier", "Tier", "8ch", true),
	plainColumn("trap", "Trap", "18ch"),
	plainColumn("name", "Deoptimised methods", "minmax(0, 1fr)"),
];

/** @param {any[]} slices */
function legendOf(slices) {
	return WORK_KEYS.flatMap((key, i) => {
		const sum = slices.reduce((total, slice) => total + slice[key], 0);
		const amount = element("span", { className: "muted" }, ` ${formatAmount(sum, TIME)}`);
		return sum ? [element("span", {}, swatch(WORK[i].variable), WORK[i].title, amount)] : [];
	});
}

/** @param {Page} page @param {string} label @param {string} key of its order in the state @param {() => Tree} treeOf */
function createMethodTable(page, label, key, treeOf) {
	/** @type {Table<any>} */
	const table = new Table(label, {
		sort: (order) => page.set({ own: { [key]: order } }),
		open: ({ name }) => openCode(page, treeOf(), treeOf().functions.findIndex((func) => func?.name === name)),
	});
	return {
		root: table.root,
		/** @param {Column[]} columns @param {any[]} rows */
		show: (columns, rows) => table.show(columns, sortRows(rows, columns, page.state.own[key] ?? ""), page.state.own[key]),
		key: (/** @type {KeyboardEvent} */ event) => table.key(event),
	};
}

/** @type {import("../types.js").View} */
const view = {
	id: "warmup",
	title: "Warm-up",
	keys: [["↑ ↓ Enter", "Move among the methods, and open the source"]],
	command: (state, about) => ["-warmup", formatSeconds(sliceWidth(state, about))],
	create(root, page) {
		/** @type {Tree} */
		let shown;
		const warmupOf = remembered((/** @type {Tree} */ tree) => tree && askWarmup(page, page.state));
		const height = createChoice(page, "height", "", [["time", "Seconds"], ["share", "Shares"]]);
		const legend = element("div", { className: "legend" });
		const verdicts = element("div", { className: "verdict" });
		const chart = element("div");
		const late = createMethodTable(page, "Late methods", "late", () => shown);
		const traps = createMethodTable(page, "Deoptimisations", "traps", () => shown);
		root.append(toolbar(height.root, legend), verdicts, chart, element("div", { className: "split methods" }, late.root, traps.root));
		return {
			async update({ log }, tree) {
				if (!page.about.has.jvm)
					throw new Error("No process was a JVM, so there was no JIT warm-up.\n\nTo record one:  mx collect java CLASS");
				const report = await warmupOf((shown = tree));
				if (!report.rows.some((/** @type {any} */ slice) => slice.cpu || slice.compilations))
					throw new Error("No JVM ran in the selection.\n\nSelect a longer time or more threads.");
				/** @type {{steady: number | null, text: string[]}[]} */
				const all = report.verdict;
				const steady = all.flatMap((verdict) => verdict.steady ?? []);
				legend.replaceChildren(...legendOf(report.rows));
				verdicts.replaceChildren(
					...all.map(({ text: [outcome, ...rest] }) =>
						element("div", {}, report.isOfAll ? "In the whole run: " : "", element("strong", {}, outcome), ` ${rest.join(" ")}`),
					),
				);
				chart.replaceChildren(drawWarmup(page, report.rows, steady, height.update() === "share"));
				late.show(lateColumns(report.late, log), report.late);
				traps.show(TRAP_COLUMNS, report.traps);
			},
			key: keysOf({ key: (event) => (event.target === traps.root ? traps : late).key(event) }),
		};
	},
};

module.exports = { view };
