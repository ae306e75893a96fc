// The timeline: an axis, the rows under it, the selected time over both, and a legend.
"use strict";

const { colour } = require("../colours.js");
const { element, swatch } = require("../dom.js");
const { drawAxis } = require("./axis.js");
const { watchGestures, zoomFor } = require("./gestures.js");
const { createLanes } = require("./lanes.js");
const { createRowSource } = require("./rows.js");

/** @typedef {import("../types.js").Page} Page */
/** @typedef {import("./types.js").Scale} Scale */

/** A logarithmic row shows this many powers of ten. */
const DECADES = 3;

/** @param {Page} page @param {number} width @returns {Scale} */
function scaleOf({ state, about }, width) {
	const range = state.zoom ?? about.range;
	const colours = new Map();
	return {
		range,
		width: Math.max(width, 1),
		x: (time) => ((time - range[0]) / (range[1] - range[0])) * width,
		lift: state.log
			? (share) => Math.log10(1 + share * (10 ** DECADES - 1)) / DECADES
			: (share) => share,
		paint: (variable) =>
			(colours.has(variable) ? colours : colours.set(variable, colour(variable))).get(
				variable,
			),
	};
}

/**
 * The bar under the rows, by which the user gives them more or less room.
 * @param {HTMLElement} lanes
 */
function createLegend(lanes) {
	const root = element("div", { id: "legend", title: "Drag to resize the timeline" });
	root.onpointerdown = (press) => {
		const start = lanes.offsetHeight - press.clientY;
		root.setPointerCapture(press.pointerId);
		root.onpointermove = ({ clientY }) =>
			document.documentElement.style.setProperty(
				"--lanes",
				`${Math.max(start + clientY, 0)}px`,
			);
	};
	root.onpointerup = root.onpointercancel = () => (root.onpointermove = null);
	/** @param {import("../types.js").Kind[]} kinds */
	const show = (kinds) => {
		const distinct = new Map(kinds.map(({ title, variable }) => [title, variable]));
		root.replaceChildren(
			...Array.from(distinct, ([title, variable]) =>
				element("span", {}, swatch(variable), title),
			),
		);
	};
	return { root, show };
}

/** From the usual height to that of the first chart, to the most, and back. */
function switchSize() {
	const { style } = document.documentElement;
	const next = new Map([
		["", "78px"],
		["78px", "100vh"],
	]).get(style.getPropertyValue("--lanes"));
	style.setProperty("--lanes", next ?? "");
}

/** @param {Error} error @param {Scale} scale @returns {import("./types.js").Row} */
function failureRow({ message }, scale) {
	return {
		key: "failure",
		label: "No timeline",
		height: 24,
		draw(context) {
			context.fillStyle = scale.paint("--error");
			context.fillText(message, 6, 12);
		},
		describe: () => [message],
	};
}

/** @param {Page} page */
function createTimeline(page) {
	const zoomIn = () =>
		page.state.time && page.set({ zoom: zoomFor(page.state.time, page.about.range) });
	const zoomOut = () => page.set({ zoom: null });
	const closer = element(
		"button",
		{ onclick: zoomIn, title: "Zoom to the selected time (z)" },
		"Zoom in",
	);
	const farther = element("button", { onclick: zoomOut, title: "Show all time (Z)" }, "Show all");
	const smaller = element(
		"button",
		{ onclick: switchSize, title: "Make the timeline small, large or as usual (x)" },
		"Size",
	);
	const axis = element("canvas", { id: "axis" });
	const lanes = createLanes(page);
	const legend = createLegend(lanes.root);
	const chosen = element("div");
	const veil = element("div", { id: "veil" }, chosen);
	const head = element(
		"div",
		{ className: "head" },
		element("div", { className: "labels" }, closer, farther, smaller),
		axis,
	);
	const root = element(
		"section",
		{ id: "timeline" },
		element("div", { className: "stage" }, head, lanes.root, veil),
		legend.root,
	);
	const rowsOf = createRowSource(page);
	const scaleNow = () => scaleOf(page, lanes.plot.clientWidth);
	const isHeld = watchGestures(page, [axis, lanes.plot], scaleNow, lanes);

	/** What needs no data, and so can follow the pointer at once. */
	function showSelection() {
		const { time, zoom } = page.state;
		const { x, width } = scaleNow();
		const [left, right] = (time ?? [0, 0]).map((end) =>
			Math.round(Math.min(Math.max(x(end), -4), width + 4)),
		);
		closer.disabled = !time || String(time) === String(zoom);
		farther.disabled = !zoom;
		veil.hidden = !time;
		veil.style.width = `${width}px`;
		Object.assign(chosen.style, { left: `${left}px`, width: `${right - left}px` });
	}

	/** @type {unknown[]} */
	let drawn = [];

	async function update() {
		const scale = scaleNow();
		const { rows, kinds } = await rowsOf(page.state, scale).catch((error) => {
			if (error instanceof TypeError) console.error(error);
			return { rows: [failureRow(error, scale)], kinds: [] };
		});
		const look = [rows, lanes.root.clientHeight, devicePixelRatio];
		if (look.every((part, i) => part === drawn[i])) return;
		drawAxis(axis, scale);
		lanes.show(rows, scale);
		legend.show(kinds);
		drawn = [rows, lanes.root.clientHeight, devicePixelRatio];
	}

	return { root, update, showSelection, zoomIn, zoomOut, switchSize, focus: lanes.focus, isHeld };
}

module.exports = { createTimeline };
