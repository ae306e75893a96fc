// The curves of a machine, from display/web/resources.c, over the selected time.
"use strict";

/**
 * @typedef {object} Curve
 * @property {string} name such as disk.read
 * @property {string} title
 * @property {string} resource
 * @property {string} unit
 * @property {string} [device]
 * @property {number} ceiling or 0
 * @property {boolean} headline
 * @property {string} [unavailable] why it has no values
 * @property {{start: number, end: number, value: number}[]} points NaN is a gap
 * @property {number} mean or NaN
 * @property {number} peak or NaN
 */

/** By unit: the size of the first suffix, the factor to each next, and the suffixes.
 * @type {Record<string, [number, number, string[]]>} */
const SCALES = {
	"": [1, 1000, ["", "k", "M", "G"]],
	"/s": [1, 1000, ["/s", "k/s", "M/s", "G/s"]],
	B: [1, 1024, ["B", "KiB", "MiB", "GiB", "TiB"]],
	"B/s": [1, 1000, ["B/s", "kB/s", "MB/s", "GB/s", "TB/s"]],
	"bit/s": [1e6, 1000, ["Mbit/s", "Gbit/s"]],
	s: [1e-6, 1000, ["µs", "ms", "s"]],
	Hz: [1e6, 1000, ["MHz", "GHz"]],
	W: [1, 1000, ["W", "kW"]],
};

/**
 * As mx display prints it.
 * @param {number | null | undefined} value @param {string} unit
 */
function formatQuantity(value, unit) {
	if (typeof value !== "number" || Number.isNaN(value)) return "n/a";
	if (unit === "%") return `${value.toFixed(1)} %`;
	const [smallest, step, suffixes] = SCALES[unit];
	let [size, i] = [value / smallest, 0];
	for (; i + 1 < suffixes.length && size >= 999.5; i++) size /= step;
	const digits = !size || size >= 99.95 ? 0 : size >= 9.995 ? 1 : size >= 0.1 ? 2 : 3;
	return `${size.toFixed(digits)} ${suffixes[i]}`.trim();
}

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

module.exports = { formatQuantity, measureCurves };
