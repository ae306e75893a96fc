// Arithmetic on spans of time. Results are whole nanoseconds, within their bounds.
"use strict";

/** @typedef {import("./types.js").Span} Span */

const SHORTEST = 1000;

/** @param {Span} span @param {number} distance @param {Span} bounds @returns {Span} */
function moveSpan([from, to], distance, bounds) {
	const moved = Math.min(Math.max(Math.round(distance), bounds[0] - from), bounds[1] - to);
	return [from + moved, to + moved];
}

/**
 * @param {Span} span
 * @param {number} factor
 * @param {number} pivot which stays in place
 * @param {Span} bounds
 * @returns {Span}
 */
function scaleSpan([from, to], factor, pivot, bounds) {
	const wanted = Math.max((to - from) * factor, SHORTEST);
	const step = roundStep(wanted / 1000);
	const length = Math.min(Math.round(wanted / step) * step, bounds[1] - bounds[0]);
	const start = Math.round((pivot - ((pivot - from) * length) / (to - from)) / step) * step;
	return moveSpan([start, start + length], 0, bounds);
}

/**
 * The least of 1, 2 and 5 times a power of ten that is no less than a number.
 * @param {number} least
 */
function roundUp(least) {
	const power = 10 ** Math.floor(Math.log10(least));
	return power * ([1, 2, 5].find((step) => step * power >= least) ?? 10);
}

/**
 * Likewise for a time, with the steps of a clock above ten seconds.
 * @param {number} least
 */
function roundStep(least) {
	const seconds = [15, 30, 60, 120, 300, 600, 900, 1800, 3600].find(
		(step) => step * 1e9 >= least,
	);
	if (least <= 10e9) return Math.round(roundUp(Math.max(least, 1)));
	return 1e9 * (seconds ?? 3600 * roundUp(least / 3600e9));
}

module.exports = { moveSpan, scaleSpan, roundUp, roundStep };
