// Numbers for people.
"use strict";

/** @typedef {import("./types.js").Metric} Metric */

/**
 * As mx display prints it: seconds to three places, or a whole number.
 * @param {number} weight @param {Metric} metric
 */
function formatWeight(weight, metric) {
	if (metric.unit !== "ns") return String(weight);
	const milliseconds = Math.round(Math.abs(weight) / 1e6);
	return `${weight < 0 && milliseconds ? "-" : ""}${(milliseconds / 1e3).toFixed(3)}`;
}

/**
 * The same with its unit.
 * @param {number} weight @param {Metric} metric
 */
function formatAmount(weight, metric) {
	return `${formatWeight(weight, metric)} ${metric.unit === "ns" ? "s" : metric.unit}`.trim();
}

/** @param {number} part @param {number} whole */
function formatShare(part, whole) {
	return `${(whole ? (100 * part) / whole : 0).toFixed(2)}%`;
}

/**
 * About three digits, in a unit that suits them.
 * @param {number} time
 */
function formatDuration(time) {
	/** @type {[number, string][]} */
	const units = [
		[3600e9, "h"],
		[60e9, "min"],
		[1e9, "s"],
		[1e6, "ms"],
		[1e3, "µs"],
	];
	const [size, name] = units.find(([size]) => time >= (size > 1e9 ? 3 * size : size)) ?? [
		1,
		"ns",
	];
	return `${Number((time / size).toPrecision(3))} ${name}`;
}

/**
 * Exact, and as time_select reads it.
 * @param {number} time
 */
function formatSeconds(time) {
	const fraction = String(time % 1e9).padStart(9, "0");
	return `${`${Math.floor(time / 1e9)}.${fraction}`.replace(/\.?0*$/, "")}s`;
}

/**
 * By unit: the size of the first suffix, the factor to each next, and the suffixes.
 * @type {Record<string, [number, number, string[]]>}
 */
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

module.exports = {
	formatWeight,
	formatAmount,
	formatShare,
	formatDuration,
	formatSeconds,
	formatQuantity,
};
