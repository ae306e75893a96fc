// What the keys do outside text fields. One table drives them and the help.
"use strict";

const { MODES } = require("./address.js");
const { switchTheme } = require("./theme.js");
const { moveSpan, scaleSpan } = require("./timeline/spans.js");

/**
 * @typedef {object} Parts
 * @property {import("./types.js").Page} page
 * @property {import("./types.js").View[]} views
 * @property {{showHelp: () => void, isHeld: () => boolean}} header
 * @property {{edit: () => void}} controls
 * @property {{key: (event: KeyboardEvent) => boolean, copy: () => unknown}} panes
 * @property {{focus: () => void, zoomIn: () => void, zoomOut: () => void,
 *   switchSize: () => void}} timeline
 */

/** @param {Parts} parts @param {string} key */
function step({ page }, key) {
	const { time, zoom } = page.state;
	const shown = zoom ?? page.about.range;
	const tenth = scaleSpan(shown, 0.1, key === "]" ? shown[0] : shown[1], shown);
	page.set({
		time: time
			? moveSpan(time, (key === "]" ? 1 : -1) * (time[1] - time[0]), page.about.range)
			: tenth,
	});
}

/** @param {Parts} parts @param {string} key */
function resize({ page }, key) {
	const time = page.state.time ?? page.state.zoom ?? page.about.range;
	page.set({ time: scaleSpan(time, key === "}" ? 2 : 0.5, time[0], page.about.range) });
}

/** @param {Parts} parts */
function widen({ page }) {
	const { time, threads } = page.state;
	page.set(time ? { time: null } : threads ? { threads: null } : { zoom: null });
}

/** @param {Parts} parts @param {string} key */
function openView({ page, views }, key) {
	page.set({ view: views[(Number(key) + 9) % 10]?.id ?? page.state.view });
}

/** @param {Parts} parts */
function nextMode({ page }) {
	page.set({ mode: MODES[(MODES.indexOf(page.state.mode) + 1) % MODES.length] });
}

/** @type {[string, string, (parts: Parts, key: string) => unknown, string?][]} */
const ROWS = [
	["1 2 3 4 5 6 7 8 9 0", "Open a view", openView, "1 … 9 0"],
	["[ ]", "Select the time before or after", step],
	["{ }", "Halve or double the selected time", resize],
	["z", "Zoom to the selected time", ({ timeline }) => timeline.zoomIn()],
	["Z", "Show all time", ({ timeline }) => timeline.zoomOut()],
	["x", "A small, large or usual timeline", ({ timeline }) => timeline.switchSize()],
	["t", "Go to the threads", ({ timeline }) => timeline.focus()],
	["Escape", "Lift the time, then the threads, then the zoom", widen],
	["m", "Next view mode", nextMode],
	["o", "Only my code", ({ page }) => page.set({ mine: !page.state.mine })],
	["l", "Logarithmic scale", ({ page }) => page.set({ log: !page.state.log })],
	["f", "Type a filter, or in a single file a time", ({ controls }) => controls.edit()],
	["c", "Copy the mx display command", ({ panes }) => panes.copy()],
	["d", "Light or dark", switchTheme],
	["?", "This help", ({ header }) => header.showHelp()],
];
const KEYS = ROWS.map(([keys, help, run, label = keys]) => ({
	keys: keys.split(" "),
	help,
	run,
	label,
}));

const GESTURES = [
	["Drag", "Select a time, or move an edge of it"],
	["Click", "Pick a thread, or select a phase, mark or pause"],
	["Ctrl+click", "Add or remove a thread"],
	["Shift+click", "Pick all threads up to this one"],
	["Ctrl+wheel", "Zoom"],
	["Shift+wheel", "Move the zoomed time"],
	["↑ ↓", "Go to another thread"],
	["Enter, Space", "Pick it alone, or add or remove it"],
	["← →", "Fold or unfold a group"],
];

/** @param {KeyboardEvent} event @param {Parts} parts */
function handleKey(event, parts) {
	const target = /** @type {HTMLElement} */ (event.target);
	const isCommand =
		(event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
	const presses = target.matches("button, a, input") && ["Enter", " "].includes(event.key);
	if (event.defaultPrevented || isCommand || presses || parts.header.isHeld()) return;
	if (target.matches("select, textarea, input:not([type=checkbox])")) return;
	if (!parts.panes.key(event)) {
		const row = KEYS.find(({ keys }) => keys.includes(event.key));
		if (!row) return;
		row.run(parts, event.key);
	}
	event.preventDefault();
}

module.exports = { KEYS, GESTURES, handleKey };
