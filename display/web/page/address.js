// The State as the fragment of the page's address. What is as at the start is left out.
"use strict";

const { formatSeconds } = require("./format.js");
const { parametersOf, readThreads, snapTime, spellTime } = require("./selection.js");

/** @typedef {import("./types.js").About} About */
/** @typedef {import("./types.js").State} State */

const MODES = ["user", "expert", "machine"];

/** @type {Record<string, number>} */
const UNITS = { ns: 1, us: 1e3, ms: 1e6, s: 1e9, min: 60e9, h: 3600e9, "": 1e9 };

/** @param {string} text @param {number} missing */
function readInstant(text, missing) {
	const [, number, unit] = /^(\d+\.?\d*|\.\d+) *([a-z]*)$/.exec(text.trim().toLowerCase()) ?? [];
	return text.trim() ? Math.round(Number(number) * UNITS[unit]) : missing;
}

/**
 * A span as time_select reads it, cut to the experiment; or null.
 * @param {string | undefined} text @param {About} about @returns {[number, number] | null}
 */
function readTime(text, { range }) {
	const ends = (text ?? "").split("-");
	if (ends.length !== 2) return null;
	const from = Math.max(readInstant(ends[0], 0), range[0]);
	const to = Math.min(readInstant(ends[1], Infinity), range[1]);
	return from < to ? [from, to] : null;
}

/**
 * The end of such a span if a recording has yet to reach it, and otherwise 0.
 * @param {string | undefined} text @param {About} about
 */
function readUntil(text, about) {
	const end = readTime(text, about) ? readInstant(text?.split("-")[1] ?? "", Infinity) : 0;
	return about.live && end > about.range[1] ? end : 0;
}

/**
 * The selected time as it was asked for.
 * @param {State} state
 */
function spellWantedTime({ time, until }) {
	if (!time) return "";
	return until === Infinity ? `${formatSeconds(time[0])}-` : spellTime([time[0], until || time[1]]);
}

/**
 * What means nothing here is ignored.
 * @param {string} fragment
 * @param {About} about
 * @param {string[]} views
 * @param {boolean} served
 * @returns {State}
 */
function readState(fragment, about, views, served) {
	const given = Object.fromEntries(new URLSearchParams(fragment.slice(1)));
	const { time, threads, filter, mode, mine, metric, view, log, zoom, focus, ...own } = given;
	return {
		time: snapTime(readTime(time, about), about),
		until: readUntil(time, about),
		threads: threads ? readThreads(threads, about) : null,
		filter: (served && filter) || "",
		mode: MODES.includes(mode) ? mode : about.start.mode,
		mine: mine ? mine === "1" : about.start.mine,
		metric: about.metrics.some(({ name }) => name === metric) ? metric : about.start.metric,
		view: views.includes(view) ? view : views[0],
		log: log === "1",
		zoom: readTime(zoom, about),
		focus: focus ?? "",
		own,
	};
}

/** @param {State} state @param {About} about @param {string[]} views */
function spellState(state, about, views) {
	/** @param {State} each @returns {Record<string, string>} */
	const spell = (each) => ({
		view: each.view,
		...parametersOf(each, about),
		time: spellWantedTime(each),
		log: each.log ? "1" : "",
		zoom: each.zoom ? spellTime(each.zoom) : "",
		focus: each.focus,
	});
	const start = spell(readState("", about, views, false));
	const pairs = Object.entries({ ...spell(state), ...state.own });
	const text = String(
		new URLSearchParams(pairs.filter(([key, value]) => value && value !== start[key])),
	);
	return `#${text.replaceAll("%2C", ",").replaceAll("%3A", ":")}`;
}

module.exports = { MODES, readTime, readUntil, spellWantedTime, readState, spellState };
