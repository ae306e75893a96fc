// The curves of a machine, from display/web/resources.c, over the selected time.
"use strict";

/**
 * @typedef {object} Curve
 * @property {string} name such as disk.read
 * @property {string} title
 * @property {import("../types.js").Kind} resource
 * @property {string} unit
 * @property {string} [device]
 * @property {number} ceiling or 0
 * @property {boolean} headline
 * @property {string} [unavailable] why it has no values
 * @property {{start: number, end: number, value: number}[]} points NaN is a gap
 * @property {number} mean or NaN
 * @property {number} peak or NaN
 */

/**
 * @param {any} curve
 * @param {[number, number][]} bins
 * @param {[number, number]} span
 * @returns {Curve}
 */
function measureCurve(curve, bins, [from, to]) {
	const [means, weights, peaks] = [curve.means, curve.weights, curve.peaks].map((text) =>
		text.split(",").map(parseFloat),
	);
	const points = [];
	let [sum, weight, peak, briefPeak] = [0, 0, -Infinity, -Infinity];
	for (const [i, [first, last]] of bins.entries()) {
		const [start, end, value] = [Math.max(first, from), Math.min(last, to), means[i]];
		if (start >= end) continue;
		points.push({ start, end, value });
		if (Number.isNaN(value)) continue;
		const part = Number.isNaN(weights[i])
			? (end - start) / 1e9
			: (weights[i] * (end - start)) / (last - first);
		sum += value * part;
		weight += part;
		if (peaks[i] < 0) briefPeak = Math.max(briefPeak, value);
		else peak = Math.max(peak, peaks[i] || value);
	}
	const mean = weight ? sum / weight : NaN;
	return { ...curve, points, mean, peak: Math.max(peak < 0 ? briefPeak : peak, mean) };
}

/** @param {any} machine @param {[number, number] | null} time @returns {Curve[]} */
function measureCurves({ curves, bins }, time) {
	return curves.map((/** @type {any} */ curve) =>
		measureCurve(curve, bins, time ?? [0, Infinity]),
	);
}

module.exports = { measureCurves };
