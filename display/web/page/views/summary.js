// The first look at a selection: its times, its hotspots, the CPUs in use, and what the data is worth.
"use strict";

const { element } = require("../dom.js");
const { formatAmount, formatDuration, formatShare } = require("../format.js");
const { card, meter, plainTable, tile, remark, refill } = require("./cards.js");
const { summarize } = require("./summary-data.js");
const { lengthOf, splitName, withUnit } = require("./columns.js");
const { requireSamples, perSelection } = require("./controls.js");
const { openCode } = require("./focus.js");
const { flatten, rankByOwn } = require("./measure.js");
const platform = require("./platform.js");

/** @typedef {import("../types.js").Page} Page */
/** @typedef {import("../types.js").Tree} Tree */

const HOTSPOTS = 10;
const TIME = { name: "", title: "", unit: "ns", events: [] };
const RATINGS = new Map([
	["idle", "--other"],
	["poor", "--interpreter"],
	["ok", "--c1"],
	["ideal", "--c2"],
]);
const WAITS = [
	["waitlock", "Locks and conditions"],
	["waitio", "I/O"],
	["waitsleep", "Asleep"],
	["waitcpu", "For a CPU"],
	["waitother", "Other"],
];

/** @param {number} time */
const seconds = (time) => formatAmount(time, TIME);

/** @param {any} row of the report @param {any} quality @param {string} [limit] */
function tilesOf(row, quality, limit) {
	const average = row.rating ? `${row.average_cpus.toFixed(2)} of ${row.usable_cpus}` : "–";
	const precision =
		quality?.margin && !row.too_short
			? `good to ±${Math.max(quality.margin, 0.1).toFixed(1)} points`
			: "";
	return element(
		"div",
		{ className: "tiles" },
		tile(
			"Elapsed",
			seconds(row.elapsed),
			row.paused ? `${formatDuration(row.paused)} paused` : "",
		),
		tile("CPU time", seconds(row.totalcpu)),
		tile("CPUs in use", average, row.rating ?? "too short to tell"),
		tile(
			"Threads",
			String(row.threads),
			row.processes > 1 ? `in ${row.processes} processes` : "",
		),
		tile("Samples", quality?.samples === null ? "–" : String(quality?.samples ?? 0), precision),
		limit ? tile("Likely limit", limit) : "",
	);
}

/** @param {Page} page @param {Tree} tree */
function hotspotsOf(page, tree) {
	const { own } = flatten(tree);
	const top = rankByOwn(tree).slice(0, HOTSPOTS);
	const longest = top.find((func) => tree.functions[func].object) ?? top[0];
	const rows = top.map((func) => {
		const { name, object, category } = tree.functions[func];
		const onclick = () => openCode(page, tree, func);
		return [
			formatAmount(own[func], tree.metric).split(" ")[0],
			formatShare(own[func], tree.total[0]),
			meter(lengthOf(own[func], own[longest], page.state.log), category.variable),
			object
				? element(
						"button",
						{ className: "link", title: `Source of ${name}`, onclick },
						...splitName(tree.functions[func]),
					)
				: name,
			element("span", { className: "muted", title: object }, object),
		];
	});
	const notes = [];
	if (top.some((func) => tree.functions[func].name === "<JVM-System>"))
		notes.push(
			remark("<JVM-System> is the JVM's own work. The view mode Expert shows what it was."),
		);
	if (!rows.length) notes.push(remark(`The selection has no ${tree.metric.title}.`));
	return card(
		"hotspots",
		`Top hotspots, by ${tree.metric.title} in their own code`,
		plainTable(
			[
				[withUnit("Exclusive", tree.metric), "number"],
				["Share", "number"],
				["", "text"],
				["Function", "wide"],
				["Module", "text"],
			],
			rows,
		),
		...notes,
	);
}

/** @param {any[]} ranges @param {boolean} log @param {boolean} isCoarse */
function histogramOf(ranges, log, isCoarse) {
	const whole = ranges.reduce((sum, { elapsed }) => sum + elapsed, 0);
	const longest = Math.max(...ranges.map(({ elapsed }) => elapsed));
	const bars = ranges.map(({ name, rating, elapsed }) =>
		element(
			"div",
			{ title: `${formatShare(elapsed, whole)} of the elapsed time` },
			element("span", {}, seconds(elapsed)),
			element("div", {
				style: {
					height: `${72 * lengthOf(elapsed, longest, log)}px`,
					background: `var(${RATINGS.get(rating)})`,
				},
			}),
			element("strong", {}, name),
			element("span", { className: "muted" }, rating),
		),
	);
	return card(
		"histogram",
		"Elapsed time by the number of CPUs in use",
		bars.length
			? element("div", { className: "histogram" }, ...bars)
			: remark(
					isCoarse
						? "A page of so many samples has a histogram only of all of them."
						: "This is too short for a histogram. Select a longer time, or record with a shorter -p.",
				),
	);
}

/** @param {any} waiting @param {boolean} log */
function waitsOf(waiting, log) {
	const rows = WAITS.map(([key, title]) => {
		const time = waiting[key] ?? 0;
		return [
			title,
			seconds(time),
			formatShare(time, waiting.wait),
			meter(lengthOf(time, waiting.wait, log)),
		];
	});
	return card(
		"waiting",
		`Waiting: ${seconds(waiting.wait)} over all threads`,
		plainTable(
			[
				["", "wide"],
				["", "number"],
				["", "number"],
				["", "text"],
			],
			rows,
		),
	);
}

/** @param {any} quality @param {number} cpu */
function qualityOf(quality, cpu) {
	const flaws = [
		["unsampled", "Unsampled"],
		["truncated", "In truncated stacks"],
		["unnamed", "In unnamed code"],
	];
	const rows = flaws.map(([key, title]) => [
		title,
		seconds(quality[key]),
		formatShare(quality[key], cpu),
	]);
	const advice = [...flaws, ["lost", "Lost samples"]].flatMap(([key, title]) => {
		const lines = quality[`${key}_remedy`] ?? [];
		return lines.length && quality[key] !== 0
			? [remark(`${title}: ${lines.join(" ")}`, "advice")]
			: [];
	});
	rows.push(["Lost samples", String(quality.lost_samples ?? 0), ""]);
	return card(
		"quality",
		"Quality of the data",
		plainTable(
			[
				["", "wide"],
				["", "number"],
				["", "number"],
			],
			rows,
		),
		...advice,
	);
}

/** @param {Page} page */
async function askSummary(page) {
	const { source, state } = page;
	const summary = await source.ask("summary", {}, state);
	const { start } = page.about;
	const isAsEmbedded =
		!state.time && !state.threads && state.mode === start.mode && state.mine === start.mine;
	return source.served || isAsEmbedded ? summary : summarize(page, state, summary);
}

/** @param {import("../types.js").About} about */
const hasOnlyMachine = ({ has }) => has.platform && !has.samples;

/** @type {import("../types.js").View} */
const view = {
	id: "summary",
	title: "Summary",
	command: (state, about) =>
		hasOnlyMachine(about) ? platform.view.command(state, about) : ["-summary"],
	create(root, page) {
		if (hasOnlyMachine(page.about)) return platform.view.create(root, page);
		const report = element("div", { className: "report" });
		const summaryOf = perSelection(page, askSummary);
		root.append(report);
		return {
			async update(state, tree) {
				const { log } = state;
				if (!page.about.has.samples) requireSamples(page, tree);
				const {
					rows: [row],
					histogram,
					waiting,
					quality,
					platform: machines,
				} = await summaryOf(state, tree);
				const { sides } = page.about;
				const notes = [
					...(sides.length > 1
						? [
								`This is about ${sides[sides.length - 1]}. Compare shows how it differs from ${sides[0]}.`,
							]
						: []),
					...row.notes,
				];
				refill(
					report,
					tilesOf(row, quality[0], machines?.[0]?.limit),
					...(notes.length ? [remark(notes.join(" "), "advice")] : []),
					element(
						"div",
						{ className: "cards" },
						element("div", { className: "major" }, hotspotsOf(page, tree)),
						element(
							"div",
							{},
							histogramOf(histogram, log, page.about.coarse.step > 0),
							...(waiting ? [waitsOf(waiting[0], log)] : []),
							...(quality.length ? [qualityOf(quality[0], row.totalcpu)] : []),
						),
					),
				);
			},
		};
	},
};

module.exports = { view, TIME };
