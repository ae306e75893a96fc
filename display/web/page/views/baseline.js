// A selection that the user keeps as the baseline, to compare others of the same run with it.
"use strict";

const { parametersOf, snapTime, wholeOf } = require("../selection.js");

/** @typedef {import("../types.js").State} State */

/**
 * The keys of the state that keep a selection.
 * @param {import("../types.js").Selection | null} selection
 */
function keepBaseline(selection) {
	const rest = selection?.threads || selection?.filter ? "any" : "all";
	return {
		base: selection ? (selection.time?.join("_") ?? rest) : "",
		basethreads: selection?.threads?.join("_") ?? "",
		basefilter: selection?.filter ?? "",
	};
}

/**
 * As with the command `baseline`, what was not selected for it is selected on both sides. One that
 * was kept while nothing was selected stays the whole run.
 * @param {State} state @param {import("../types.js").About} about @returns {State | null}
 */
function baselineOf(state, about) {
	const { base, basethreads = "", basefilter = "" } = state.own;
	const [, from, to] = /^(\d{1,16})_(\d{1,16})$/.exec(base ?? "")?.map(Number) ?? [];
	const threads = (basethreads.match(/\d+/g) ?? []).map(Number).filter((i) => about.threads[i]);
	if (!base || about.sides.length > 1) return null;
	if (base === "all") return { ...state, ...wholeOf(state) };
	return {
		...state,
		time: from < to ? snapTime([from, to], about) : state.time,
		threads: threads.length ? threads : state.threads,
		filter: basefilter || state.filter,
	};
}

/**
 * The selection commands by which it differs.
 * @param {State} baseline @param {State} state @param {import("../types.js").About} about
 */
function differencesOf(baseline, state, about) {
	const [before, after] = [parametersOf(baseline, about), parametersOf(state, about)];
	return [
		...(before.time === after.time ? [] : [`time_select ${before.time || "all"}`]),
		...(before.threads === after.threads ? [] : [`thread_select ${before.threads || "all"}`]),
		...(before.filter === after.filter ? [] : [`filters ${before.filter || "True"}`]),
	];
}

module.exports = { keepBaseline, baselineOf, differencesOf };
