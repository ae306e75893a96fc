// The columns of the warm-up view: what the JVM did in each slice of time.
"use strict";

const { element } = require("../dom.js");
const { formatAmount, formatDuration, formatSeconds, formatShare } = require("../format.js");
const { lengthOf } = require("./columns.js");
const { TIME } = require("./summary.js");
const { tipTable } = require("./tip.js");
const { workOf } = require("./warmup-data.js");

/** @typedef {import("../types.js").Page} Page */
/** @typedef {Record<string, number>} Slice */

/** @param {Page} page @param {Slice} slice */
function describe({ about }, slice) {
	const facts = workOf(about)
		.filter(({ key }) => slice[key])
		.map(({ key, ...kind }) => ({
			...kind,
			cells: [formatAmount(slice[key], TIME), formatShare(slice[key], slice.cpu)],
		}));
	return [
		element("strong", {}, `${formatSeconds(slice.start)} to ${formatSeconds(slice.end)}`),
		tipTable([
			...facts,
			{ title: "Compilations", cells: [String(slice.compilations)] },
			{ title: "Deoptimisations", cells: [String(slice.deoptimizations)] },
		]),
		element("div", { className: "muted" }, "Click to select this time"),
	];
}

/**
 * @param {string} title
 * @param {string} top the value at full height
 * @param {string} className
 * @param {HTMLElement[]} columns
 */
function band(title, top, className, columns) {
	return [
		element(
			"div",
			{ className: "label" },
			element("span", {}, title),
			element("span", { className: "muted" }, top),
		),
		element("div", { className: `band ${className}` }, ...columns),
	];
}

/**
 * @param {Page} page
 * @param {Slice[]} slices at least one
 * @param {number[]} steady the times from which JVMs were warm
 * @param {boolean} inShares
 */
function drawWarmup(page, slices, steady, inShares) {
	const { log } = page.state;
	const [start, end] = [slices[0].start, slices[slices.length - 1].end];
	/** @param {string} key */
	const most = (key) => Math.max(...slices.map((slice) => slice[key]));
	/**
	 * @param {(slice: Slice) => [number, string][]} partsOf heights from 0 to 1, and their colours
	 */
	const columns = (partsOf) =>
		slices.map((slice) =>
			element(
				"div",
				{
					onmousemove: (event) => page.tip(event, ...describe(page, slice)),
					onmouseleave: () => page.tip(null),
					onclick() {
						page.tip(null);
						page.set({ time: [slice.start, slice.end] });
					},
				},
				...partsOf(slice).map(([height, variable]) =>
					element("div", {
						style: { height: `${100 * height}%`, background: `var(${variable})` },
					}),
				),
			),
		);
	const busiest = most("cpu");
	const work = columns((slice) => {
		const height = inShares ? 1 : lengthOf(slice.cpu, busiest, log);
		return workOf(page.about).map(({ key, variable }) => [
			slice[key] && (height * slice[key]) / slice.cpu,
			variable,
		]);
	});
	/** @param {string} title @param {string} key @param {string} variable */
	const counts = (title, key, variable) =>
		band(
			title,
			String(most(key)),
			"counts",
			columns((slice) => [[lengthOf(slice[key], most(key), log), variable]]),
		);
	/** @param {number} time @param {string} text @param {string} className */
	const pin = (time, text, className) =>
		element(
			"span",
			{ className, style: { left: `${(100 * (time - start)) / (end - start)}%` } },
			text,
		);
	const every = slices.length > 80 ? 20 : slices.length > 35 ? 10 : slices.length > 8 ? 5 : 1;
	const labelled = slices.filter(
		(slice) =>
			Math.round(slice.start / (slice.end - slice.start)) % every === 0 &&
			slice.start <= start + 0.93 * (end - start),
	);
	const marks = steady
		.filter((time) => time >= start && time < end)
		.map((time) => pin(time, "Steady", "steady"));

	return element(
		"div",
		{
			className: "warmup",
			attributes: { role: "img", "aria-label": "CPU time of the JVM by kind of work" },
		},
		...band("CPU time", inShares ? "100%" : formatDuration(busiest), "work", [
			...work,
			...marks,
		]),
		...counts("Compilations", "compilations", "--compiler"),
		...counts("Deopts", "deoptimizations", "--worse"),
		element(
			"div",
			{ className: "label muted" },
			`per ${formatDuration(slices[0].end - start)}`,
		),
		element(
			"div",
			{ className: "axis" },
			...labelled.map((slice) => pin(slice.start, formatSeconds(slice.start), "")),
		),
	);
}

module.exports = { drawWarmup };
