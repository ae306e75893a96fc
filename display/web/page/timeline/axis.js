// The ticks and labels of time.
"use strict";

const { prepareCanvas } = require("../dom.js");
const { roundStep } = require("./spans.js");

/** @typedef {import("./types.js").Scale} Scale */

const HEIGHT = 24;
const TICK_PIXELS = 80;

/** @param {Pick<Scale, "range" | "width">} scale */
const tickStep = ({ range, width }) => roundStep(((range[1] - range[0]) * TICK_PIXELS) / width);

/** @param {Scale} scale */
function ticksOf(scale) {
	const step = tickStep(scale);
	const first = Math.ceil(scale.range[0] / step);
	const length = Math.floor(scale.range[1] / step) - first + 1;
	return Array.from({ length }, (_, i) => (first + i) * step);
}

/**
 * With the digits that tell it from a time one step away.
 * @param {number} time @param {number} step
 */
function formatInstant(time, step) {
	const digits = Math.max(0, 9 - Math.floor(Math.log10(step)));
	if (time < 600e9 && step < 30e9) return `${(time / 1e9).toFixed(digits)} s`;
	const seconds = Number((time / 1e9).toFixed(digits));
	const minutes = String(Math.floor(seconds / 60) % 60).padStart(2, "0");
	const rest = (seconds % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, "0");
	return `${Math.floor(seconds / 3600)}:${minutes}:${rest}`;
}

/**
 * The time at a point, with the digits that a pixel is worth.
 * @param {number} time @param {Scale} scale
 */
function formatPointed(time, { range, width }) {
	return formatInstant(time, Math.min(roundStep((range[1] - range[0]) / width), 1e9));
}

/** @param {HTMLCanvasElement} canvas @param {Scale} scale */
function drawAxis(canvas, scale) {
	const context = prepareCanvas(canvas, scale.width, HEIGHT);
	context.fillStyle = scale.paint("--muted");
	for (const time of ticksOf(scale)) {
		const x = Math.round(scale.x(time));
		const label = formatInstant(time, tickStep(scale));
		context.fillRect(x, HEIGHT - 7, 1, 7);
		if (x + 4 + context.measureText(label).width < scale.width)
			context.fillText(label, x + 4, HEIGHT - 10);
	}
}

module.exports = { formatInstant, tickStep, ticksOf, formatPointed, drawAxis };
