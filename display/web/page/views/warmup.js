// When a JVM got fast, what it did until then, and which methods were late.
"use strict";

const { element, swatch } = require("../dom.js");
const { formatAmount, formatSeconds, formatWeight } = require("../format.js");
const { lengthOf, putBar } = require("./columns.js");
const { createChoice, toolbar, keysOf, perSelection } = require("./controls.js");
const { openCode } = require("./focus.js");
const { TIME } = require("./summary.js");
const { Table, sortRows } = require("./table.js");
const { drawTiers } = require("./tiers.js");
const { drawWarmup } = require("./warmup-chart.js");
const { workOf, sliceWidth, askWarmup } = require("./warmup-data.js");

/** @typedef {import("../types.js").Page} Page */
/** @typedef {import("../types.js").Tree} Tree */
/** @typedef {import("./table.js").Column<any>} Column */

/**
 * @param {string} key
 * @param {string} title
 * @param {string} width
 * @param {boolean} [numeric]
 * @returns {Column}
 */
function plainColumn(key, title, width, numeric = false) {
	/** @param {any} row */
	const value = (row) => row[key] ?? "";
	const fill = (/** @type {any} */ row) => [
		element("span", { className: "name", title: value(row) }, String(value(row))),
	];
	return { key, title, width, numeric, value, fill };
}

/**
 * @param {string} key
 * @param {string} title
 * @param {(row: any) => number} [length] of its bar
 * @returns {Column}
 */
function timeColumn(key, title, length) {
	return {
		...plainColumn(key, `${title} (s)`, `${Math.max(title.length, 3) + 7}ch`, true),
		fill(row, cell) {
			if (length) putBar(cell, length(row));
			return [row[key] === null || row[key] < 0 ? "" : formatWeight(row[key], TIME)];
		},
	};
}

/**
 * Its package would leave no room for the rest.
 * @param {string} key @param {string} title
 * @returns {Column}
 */
function methodColumn(key, title) {
	return {
		...plainColumn(key, title, "minmax(0, 1fr)"),
		fill: (row) => [
			element(
				"span",
				{ className: "name", title: row.text ?? row[key] ?? "" },
				(row[key] ?? "").replace(/\b[a-z]\w*\.(?=[\w$]+[.,)[])/g, ""),
			),
		],
	};
}

const METHOD = methodColumn("name", "Method");

/**
 * @param {Page} page
 * @param {Record<string, import("./tiers.js").Compilation[]>} histories
 * @returns {Column}
 */
function historyColumn(page, histories) {
	/** @param {any} row */
	const historyOf = ({ expid, pid, name }) => histories[`${expid} ${pid} ${name}`] ?? [];
	return {
		key: "history",
		title: "History",
		help: "Its own code over the whole run: C1's low, C2's high, and red where it was deoptimised",
		width: "minmax(12ch, 0.6fr)",
		value: (row) => historyOf(row).length,
		fill: (row) => (row.name ? [drawTiers(page, historyOf(row))] : []),
	};
}

/** @param {any[]} late @param {boolean} log */
function lateColumns(late, log) {
	const longest = Math.max(...late.map(({ interpreter, c1 }) => Math.max(interpreter, c1)));
	return [
		timeColumn("interpreter", "Interp.", ({ interpreter }) =>
			lengthOf(interpreter, longest, log),
		),
		timeColumn("c1", "C1", ({ c1 }) => lengthOf(c1, longest, log)),
		{ ...plainColumn("tier", "Tier", "7ch", true), help: "The best that it reached" },
		{ ...timeColumn("reached", "At"), help: "When it reached that tier" },
		METHOD,
	];
}

const TRAP_COLUMNS = [
	timeColumn("invalidated", "At"),
	plainColumn("tier", "Tier", "7ch", true),
	plainColumn("trap", "Trap", "14ch"),
	METHOD,
	{ ...methodColumn("site", "Trapped in"), width: "minmax(0, 0.7fr)" },
	plainColumn("line", "Line", "7ch", true),
];

const CAUSE_COLUMNS = [
	timeColumn("cpu", "CPU"),
	plainColumn("cause", "Cause", "17ch"),
	METHOD,
	plainColumn("line", "Line", "7ch", true),
];

/**
 * What each list is, and what is said if it is empty.
 * @type {Record<string, [string, string]>}
 */
const MEANINGS = {
	late: ["CPU time below the final tier", "None ran below its final tier"],
	causes: ["Point at one for what to try", "Nothing held it back"],
	traps: ["Compiled code that was given up", "There were none"],
};

/** @param {Page} page @param {any[]} slices */
function legendOf({ about }, slices) {
	return workOf(about).flatMap(({ key, title, variable }) => {
		const sum = slices.reduce((total, slice) => total + slice[key], 0);
		const amount = element("span", { className: "muted" }, ` ${formatAmount(sum, TIME)}`);
		return sum ? [element("span", {}, swatch(variable), title, amount)] : [];
	});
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
		const warmupOf = perSelection(page, (then) => askWarmup(then, then.state));
		const height = createChoice(page, "height", "", [
			["time", "Seconds"],
			["share", "Shares"],
		]);
		const legend = element("div", { className: "legend" });
		const verdicts = element("div", { className: "verdict" });
		const chart = element("div", { className: "plot" });
		const list = createChoice(
			page,
			"list",
			"",
			[
				["late", "Late methods"],
				["causes", "Causes"],
				["traps", "Deoptimisations"],
			],
			{ wsort: "" },
		);
		const meaning = element("span", { className: "muted" });
		/** @type {Table<any>} */
		const table = new Table("Methods", {
			sort: (wsort) => page.set({ own: { wsort } }),
			open: ({ name, site, line }) =>
				openCode(
					page,
					shown,
					shown.functions.findIndex((func) => func?.name === (site ?? name)),
					"",
					line,
				),
			decorate: ({ text }, line) => (line.title = text ?? ""),
		});
		root.append(
			element(
				"div",
				{ className: "split halves" },
				element("div", {}, verdicts, chart, toolbar(height.root, legend)),
				element("div", {}, toolbar(list.root, meaning), table.root),
			),
		);
		return {
			async update(state, tree) {
				const { log, own } = state;
				shown = tree;
				if (!page.about.has.jvm)
					throw new Error(
						"No process was a JVM, so there was no JIT warm-up.\n\nTo record one:  mx collect java CLASS",
					);
				const report = await warmupOf(state, tree);
				if (
					!report.rows.some((/** @type {any} */ slice) => slice.cpu || slice.compilations)
				)
					throw new Error(
						"No JVM ran in the selection.\n\nSelect a longer time or more threads.",
					);
				/** @type {{steady: number | null, text: string[]}[]} */
				const all = report.verdict;
				const steady = all.flatMap((verdict) => verdict.steady ?? []);
				legend.replaceChildren(...legendOf(page, report.rows));
				verdicts.replaceChildren(
					...all.map(({ text: [outcome, ...rest] }) =>
						element(
							"div",
							{},
							report.isOfAll ? "In the whole run: " : "",
							element("strong", {}, outcome),
							` ${rest.join(" ")}`,
						),
					),
					...(report.runs ?? []).map((/** @type {any} */ { text }) =>
						element("div", {}, text.join("; ").replace(":;", ":")),
					),
					...report.causes
						.slice(0, 1)
						.map((/** @type {any} */ { text }) =>
							element("div", { className: "muted" }, `The costliest cause: ${text}`),
						),
				);
				chart.replaceChildren(
					drawWarmup(page, report.rows, steady, height.update() === "share"),
				);

				const which = list.update();
				/** @type {Record<string, Column[]>} */
				const columnsOf = { causes: CAUSE_COLUMNS, traps: TRAP_COLUMNS };
				const columns = [
					...(columnsOf[which] ?? lateColumns(report.late, log)),
					historyColumn(page, report.tiers),
				];
				const rows = report[which];
				meaning.textContent =
					which === "causes" && report.isOfAll
						? "In the whole run"
						: MEANINGS[which][rows.length ? 0 : 1];
				table.show(columns, sortRows(rows, columns, own.wsort ?? ""), own.wsort);
			},
			key: keysOf(table),
		};
	},
};

module.exports = { view };
