// The machine in the selected time: its likely limit, each resource, its topology, and its intervals.
"use strict";

const { colour } = require("../colours.js");
const { element, prepareCanvas } = require("../dom.js");
const { formatDuration, formatQuantity } = require("../format.js");
const { formatInstant } = require("../timeline/axis.js");
const { card, plainTable, remark, refill } = require("./cards.js");
const { lengthOf } = require("./columns.js");
const { createChoice, toolbar, perSelection } = require("./controls.js");
const { measureCurves } = require("./curves.js");
const { drawTopology, drawPci } = require("./topology.js");

/** @typedef {import("../types.js").Page} Page */
/** @typedef {import("./curves.js").Curve} Curve */

const SPARK = { width: 200, height: 17 };
const HOW_TO = `This experiment has no data on the machine.

To record it beside a program:  mx collect --platform PROGRAM
To record the machine alone:  mx platform start`;

/**
 * Its top is the ceiling, or else the peak.
 * @param {Curve} curve @param {boolean} log
 */
function drawCourse({ points, ceiling, peak, resource, unit }, log) {
	const top = ceiling || peak || 0;
	const canvas = element("canvas", {
		className: "course",
		title: `From 0 to ${formatQuantity(top, unit)}`,
	});
	const context = prepareCanvas(canvas, SPARK.width, SPARK.height);
	/** @param {number} time */
	const xOf = (time) =>
		Math.round(
			(SPARK.width * (time - points[0].start)) /
				(points[points.length - 1].end - points[0].start),
		);
	context.fillStyle = colour(resource.variable);
	for (const { start, end, value } of points) {
		const height = Math.max(SPARK.height * lengthOf(value, top, log), 0.5);
		if (!Number.isNaN(value))
			context.fillRect(
				xOf(start),
				SPARK.height - height,
				Math.max(xOf(end) - xOf(start), 1),
				height,
			);
	}
	return canvas;
}

/** @param {Curve[]} curves @param {string} choice a resource, or "main" @param {boolean} log */
function resourcesOf(curves, choice, log) {
	const rows = curves
		.filter(
			({ device, headline, resource, unavailable }) =>
				device === undefined &&
				(choice === "main" ? headline && !unavailable : resource.key === choice),
		)
		.map((curve) => {
			const { title, name, mean, peak, unit, unavailable } = curve;
			const course = unavailable
				? element("div", { className: "muted course", title: unavailable }, unavailable)
				: drawCourse(curve, log);
			return [
				element("span", { title: name }, title),
				formatQuantity(mean, unit),
				formatQuantity(peak, unit),
				course,
			];
		});
	return card(
		"resources",
		"Resources of the whole machine",
		plainTable(
			[
				["Resource", "wide"],
				["Mean", "number"],
				["Peak", "number"],
				["Course", "chart"],
			],
			rows,
		),
	);
}

/** @param {any} row with a verdict */
function limitOf({ limit, limit_percent, reason }) {
	const text = reason
		? `${limit}, for ${limit_percent.toFixed(0)} % of the time: ${reason}`
		: "not known";
	return element("span", { title: text }, text);
}

/**
 * @param {Page} page
 * @param {string} id
 * @param {string} title
 * @param {any[]} rows
 * @param {(row: any) => string} nameOf
 */
function spansOf(page, id, title, rows, nameOf) {
	const [from, to] = page.state.time ?? [0, Infinity];
	const lines = rows
		.filter(({ start, end }) => start < to && end > from)
		.map((row) => [
			element(
				"button",
				{
					className: "link",
					title: "Select this time",
					onclick: () => page.set({ time: [row.start, row.end] }),
				},
				nameOf(row),
			),
			formatInstant(row.start, 1e8),
			formatDuration(row.end - row.start),
			limitOf(row),
		]);
	return lines.length
		? [
				card(
					id,
					title,
					plainTable(
						[
							["Name", "text"],
							["From", "number"],
							["For", "number"],
							["Likely limit", "wide"],
						],
						lines,
					),
				),
			]
		: [];
}

/** @param {Record<string, any[]>} report @param {number} expid @returns {Record<string, any[]>} */
function partOf(report, expid) {
	return Object.fromEntries(
		Object.entries(report).map(([key, rows]) => [
			key,
			rows.filter((row) => row.expid === expid),
		]),
	);
}

/** @param {Page} page @param {any} answer @param {any} machine @param {string} choice */
function cardsOf(page, answer, machine, choice) {
	const { time, log } = page.state;
	const brief = partOf(answer.brief, machine.expid);
	const topology = partOf(answer.topology, machine.expid);
	const curves = measureCurves(machine, time);
	const isOfAll = time && !page.source.served;
	const notes = [];

	if (!curves[0].points.length) notes.push("The machine was not recorded in the selected time.");
	if (isOfAll && machine.width)
		notes.push(
			`This page holds means over ${formatDuration(machine.width)}; mx serve has each reading.`,
		);
	return [
		...notes.map((note) => remark(note, "advice")),
		element(
			"div",
			{ className: "cards even" },
			element("div", {}, resourcesOf(curves, choice, log), ...drawPci(topology)),
			element(
				"div",
				{},
				drawTopology(topology, curves),
				...spansOf(
					page,
					"intervals",
					"Marked intervals",
					brief.intervals.some(({ mark }) => mark) ? brief.intervals : [],
					({ name }) => name,
				),
				...spansOf(
					page,
					"stretches",
					"Longest stretches",
					brief.stretches,
					({ name, state }) => `${name} ${state}`,
				),
			),
		),
	];
}

/** @type {[string, string][]} */
const CHOICES = [
	["main", "Main"],
	["cpu", "CPU"],
	["memory", "Memory"],
	["disk", "Disks"],
	["network", "Network"],
	["cgroup", "Cgroup"],
	["hardware", "Hardware"],
];

/** @type {import("../types.js").View} */
const view = {
	id: "platform",
	title: "Platform",
	command: ({ own: { resource } }) => [
		"-platform",
		...CHOICES.slice(1).flatMap(([name, title]) =>
			name === resource ? [title.toLowerCase()] : [],
		),
	],
	create(root, page) {
		const answerOf = perSelection(page, ({ source, state }) =>
			source.ask("resources", {}, { ...state, threads: null }),
		);
		const resource = createChoice(page, "resource", "Resources", CHOICES);
		/** @type {HTMLSelectElement} */
		const chooser = element("select", {
			onchange: () => page.set({ own: { machine: chooser.value } }),
			attributes: { "aria-label": "Machine" },
		});
		const report = element("div", { className: "report" });
		const limit = element("span", { className: "limit" });
		root.append(toolbar(resource.root, chooser, limit), report);
		return {
			async update(state, tree) {
				const { own, time } = state;
				if (!page.about.has.platform) throw new Error(HOW_TO);
				const answer = await answerOf(state, tree);
				/** @type {any[]} */
				const machines = answer.machines;
				const machine =
					machines.find(({ expid }) => String(expid) === own.machine) ?? machines[0];
				if (!machine)
					throw new Error("No experiment with data on its machine is selected.");
				chooser.hidden = machines.length === 1;
				chooser.replaceChildren(
					...machines.map(({ expid }) => {
						const [{ name, host }] = partOf(answer.topology, expid).rows;
						return element(
							"option",
							{ value: expid, selected: expid === machine.expid },
							`${name} on ${host}`,
						);
					}),
				);
				const scope = time && !page.source.served ? " of the whole run" : "";
				limit.replaceChildren(
					element("strong", {}, `Likely limit${scope}: `),
					limitOf(partOf(answer.brief, machine.expid).verdicts[0]),
				);
				refill(report, ...cardsOf(page, answer, machine, resource.update()));
			},
		};
	},
};

module.exports = { view };
