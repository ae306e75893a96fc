// The rows of the machine's counters, from display/web/charts.c.
"use strict";

const { unpack } = require("../columns.js");
const { formatPointed } = require("./axis.js");
const { roundUp } = require("./spans.js");
const { heading, line } = require("./tips.js");

/** @typedef {import("./types.js").Row} Row */
/** @typedef {import("./types.js").Scale} Scale */

/**
 * @typedef {object} Curve
 * @property {string} title
 * @property {string} resource
 * @property {string} unit
 * @property {number} ceiling or 0
 * @property {boolean} headline
 * @property {number} highest
 * @property {number} from
 * @property {number} to
 * @property {Float64Array} means in equal parts of that time; NaN is a gap
 * @property {Float64Array} peaks
 */

const HEIGHT = 30;
const STEPS = 1e6;
const COLOURS = new Map([
	["cpu", "--native"],
	["memory", "--compiler"],
	["disk", "--kernel"],
	["network", "--vm"],
]);

/** @param {{curves: any[]}} answer @returns {Promise<Curve[]>} */
function readCharts({ curves }) {
	return Promise.all(
		curves.map(async (curve) => {
			/** @param {string} text */
			const read = async (text) =>
				(await unpack(text)).map((step) =>
					step ? ((step - 1) / STEPS) * curve.highest : NaN,
				);
			return { ...curve, means: await read(curve.means), peaks: await read(curve.peaks) };
		}),
	);
}

/** @param {number} value @param {string} unit */
function formatValue(value, unit) {
	if (Number.isNaN(value)) return "not recorded";
	const isBytes = /^(B|bytes)\b/.test(unit);
	const base = isBytes ? 1024 : 1000;
	const power =
		unit === "%" ? 0 : Math.min(Math.max(Math.floor(Math.log(value) / Math.log(base)), 0), 4);
	const digits = Number((value / base ** power).toPrecision(3));
	if (isBytes)
		return `${digits} ${["", "Ki", "Mi", "Gi", "Ti"][power]}${unit.replace("bytes", "B")}`;
	return `${digits}${["", " k", " M", " G", " T"][power]}${/^($|[%/])/.test(unit) || (power && unit.length < 3) ? "" : " "}${unit}`;
}

/** @param {Curve} curve @param {Scale} scale @returns {Row} */
function curveRow({ title, resource, unit, ceiling, highest, from, to, means, peaks }, scale) {
	const variable = COLOURS.get(resource) ?? "--generated";
	const length = (to - from) / means.length;
	const top =
		Math.max(ceiling, highest) === ceiling && ceiling
			? ceiling
			: unit === "%"
				? roundUp(highest || 1)
				: highest;
	/** @param {CanvasRenderingContext2D} context @param {Float64Array} values */
	const fill = (context, values) => {
		context.beginPath();
		values.forEach((value, i) => {
			const left = scale.x(from + i * length);
			const tall = Math.max(scale.lift(value / (top || 1)) * (HEIGHT - 3), 1);
			if (value >= 0)
				context.rect(left, HEIGHT - tall, scale.x(from + (i + 1) * length) - left, tall);
		});
		context.fill();
	};
	return {
		key: `curve ${title}`,
		label: title,
		note: formatValue(top, unit),
		title: `${title}. The top of the chart is ${formatValue(top, unit)}. Pale bars are peaks.`,
		height: HEIGHT,
		draw(context) {
			context.fillStyle = scale.paint(variable);
			fill(context, means);
			context.globalAlpha = 0.35;
			fill(context, peaks);
		},
		describe(time) {
			const at = Math.floor((time - from) / length);
			const peak =
				peaks[at] > means[at] ? [line(null, "Peak", formatValue(peaks[at], unit))] : [];
			return [
				heading(title, formatPointed(time, scale)),
				line(variable, "Mean", formatValue(means[at] ?? NaN, unit)),
				...peak,
			];
		},
	};
}

/**
 * The main curves, and the others folded. To be brief, those that stay at 0 are folded too.
 * @param {Curve[]} curves @param {Scale} scale @param {boolean} brief @returns {Row[]}
 */
function platformRows(curves, scale, brief) {
	const main = curves.filter((curve) => curve.headline && (curve.highest || !brief));
	const rest = curves.filter((curve) => !main.includes(curve));
	const more = {
		key: "more curves",
		label: "More of the machine",
		note: String(rest.length),
		height: 19,
		members: () => rest.map((curve) => ({ ...curveRow(curve, scale), inner: true })),
		draw() {},
		describe: () => [],
	};
	return [...main.map((curve) => curveRow(curve, scale)), ...(rest.length ? [more] : [])];
}

module.exports = { readCharts, platformRows };
