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

module.exports = { formatWeight, formatAmount, formatShare, formatDuration, formatSeconds };
