// Gets what the timeline shows from the source, no more often than it changes, and makes the rows.
"use strict";

const { metricOf } = require("../selection.js");
const { chartRows, groupThreads, threadRows } = require("./activity.js");
const { chooseLayers, findClasses } = require("./layers.js");
const { markerRows } = require("./markers.js");
const { platformRows, readCharts } = require("./platform.js");

/** @typedef {import("./types.js").Scale} Scale */

/** Returns a function that makes its value again only for another key. */
function cell() {
	/** @type {{key: string, value: any} | undefined} */
	let kept;
	/** @template T @param {unknown[]} parts @param {() => T} make @returns {T} */
	return (parts, make) => {
		const key = JSON.stringify(parts);
		if (kept?.key !== key) kept = { key, value: make() };
		return kept.value;
	};
}

/** @param {import("../types.js").Page} page */
function createRowSource({ about, source }) {
	const [whole, part, groups, markers, charts, rows] = Array.from({ length: 6 }, cell);

	/** @param {import("../types.js").State} state @param {Scale} scale */
	async function fetchTracks(state, { range }) {
		const key = [
			state.filter,
			...(state.filter || about.varies ? [state.mode, state.mine] : []),
		];
		const all = await whole(key, async () => {
			const tracks = await source.tracks(state, about.range);
			return { tracks, present: findClasses(about, tracks) };
		});
		const shown =
			all.tracks.grain && state.zoom
				? await part([key, range], () => source.tracks(state, range))
				: all.tracks;
		return { key, all, shown };
	}

	/** @param {Scale} scale */
	function fetchCharts({ range }) {
		/** @type {Record<string, string>} */
		const window = source.served ? { from: String(range[0]), to: String(range[1]) } : {};
		return about.has.platform
			? charts([window], () => source.ask("charts", window).then(readCharts))
			: [];
	}

	/** @param {import("../types.js").State} state @param {Scale} scale */
	return async (state, scale) => {
		const { key, all, shown } = await fetchTracks(state, scale);
		const [happened, curves] = await Promise.all([
			markers([], () => source.ask("markers")),
			fetchCharts(scale),
		]);
		const look = [scale.range, scale.width, state.log, document.documentElement.dataset.theme];
		return rows([key, state.metric, state.threads, look], () => {
			const metric = metricOf(state, about);
			const scene = { about, metric, tracks: shown, scale };
			const layers = chooseLayers(about, all.present, metric);
			const grouped = groups([key, metric], () =>
				groupThreads({ about, metric, tracks: all.tracks }),
			);
			const { spans, events } = markerRows(happened, about.classes.tiers, scale);
			return {
				kinds: [...layers.cpu.kinds, ...layers.threads.kinds],
				rows: [
					...spans,
					...chartRows(scene, layers.cpu, "CPU", "CPU", state.threads),
					...chartRows(scene, layers.metric, metric.title, "thread", state.threads),
					...events,
					...platformRows(curves, scale, about.has.samples),
					...threadRows(scene, layers.threads, grouped),
				],
			};
		});
	};
}

module.exports = { createRowSource };
