// The rows of the machine's counters, from display/web/charts.c.
"use strict";

const { unpack } = require("../columns.js");
const { formatQuantity } = require("../format.js");
const { formatPointed } = require("./axis.js");
const { heading, line } = require("./tips.js");

/** @typedef {import("./types.js").Row} Row */
/** @typedef {import("./types.js").Scale} Scale */

/**
 * @typedef {object} Curve
 * @property {string} title
 * @property {import("../types.js").Kind} resource
 * @property {string} unit
 * @property {number} experiment
 * @property {number} ceiling or 0
 * @property {boolean} headline
 * @property {number} highest
 * @property {number} from
 * @property {number} to
 * @property {Float64Array} means in equal parts of that time; NaN is a gap
 * @property {Float64Array} peaks
 */

const HEIGHT = 28;
const BRIEF_HEIGHT = 19;
const STEPS = 1e6;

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
	return Number.isNaN(value) ? "not recorded" : formatQuantity(value, unit);
}

/** @param {Curve} curve @param {Scale} scale @param {number} height @returns {Row} */
function curveRow(
	{ title, resource, unit, ceiling, highest, from, to, means, peaks },
	scale,
	height = HEIGHT,
) {
	const { variable } = resource;
	const length = (to - from) / means.length;
	const top = highest <= ceiling ? ceiling : highest;
	/** @param {CanvasRenderingContext2D} context @param {Float64Array} values */
	const fill = (context, values) => {
		context.beginPath();
		values.forEach((value, i) => {
			const left = scale.x(from + i * length);
			const tall = Math.max(scale.lift(value / (top || 1)) * (height - 3), 1);
			if (value >= 0)
				context.rect(left, height - tall, scale.x(from + (i + 1) * length) - left, tall);
		});
		context.fill();
	};
	return {
		key: `curve ${title}`,
		label: title,
		note: top ? `0–${formatValue(top, unit).replace(/\.0+\b/, "")}` : "0",
		title: `${title}. The whole machine's. Pale bars are peaks.`,
		height,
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
 * Beside samples, a resource is one curve that unfolds to its others. Alone, it is its main curves
 * and a row that unfolds to the rest.
 * @param {Curve[]} curves of one resource
 * @param {Scale} scale
 * @param {boolean} brief
 * @returns {Row[]}
 */
function resourceRows(curves, scale, brief) {
	const headlines = curves.filter((curve) => curve.headline);
	const main = headlines.filter((curve, i) => !i || (!brief && curve.highest));
	const rest = curves.filter((curve) => !main.includes(curve));
	const rows = main.map((curve) => curveRow(curve, scale, brief ? BRIEF_HEIGHT : HEIGHT));
	const { resource, experiment } = curves[0];
	const more = {
		key: `more ${resource.key} ${experiment}`,
		label: `More of ${resource.title}`,
		note: String(rest.length),
		height: BRIEF_HEIGHT,
		draw() {},
		describe: () => [],
	};
	const members = () => rest.map((curve) => ({ ...curveRow(curve, scale), inner: true }));
	if (!rest.length) return rows;
	return brief ? [{ ...(rows[0] ?? more), members }] : [...rows, { ...more, members }];
}

/** @param {Curve[]} curves @param {Scale} scale @param {boolean} brief */
function platformRows(curves, scale, brief) {
	const several = curves.some(({ experiment }) => experiment > 1);
	/** @type {Map<string, Curve[]>} */
	const groups = new Map();
	for (const curve of curves) {
		const { key: resource = "" } = curve.resource;
		const isMinor = brief && ["cgroup", "hardware"].includes(resource);
		const key = `${curve.experiment} ${isMinor ? "cpu" : resource}`;
		const title = several ? `${curve.experiment}: ${curve.title}` : curve.title;
		groups.set(key, [...(groups.get(key) ?? []), { ...curve, title }]);
	}
	return [...groups.values()].flatMap((group) => resourceRows(group, scale, brief));
}

module.exports = { readCharts, platformRows };
