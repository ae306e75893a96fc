// Goes through the samples of a single file, to sum them in bins of time.
"use strict";

const { selectTracks } = require("../tracks.js");

/**
 * Visits the selected samples of the last side.
 * @param {import("../types.js").Page} page
 * @param {import("../types.js").Selection} selection
 * @param {(thread: number, time: number, weight: number, event: number, work: number) => void} visit
 */
async function visitSamples({ about, source }, selection, visit) {
	const all = await source.tracks(selection, about.range);
	for (const { side, thread, first, end } of selectTracks(all, selection, about))
		for (let i = first; side === about.sides.length - 1 && i < end; i++)
			visit(thread, all.time[i], all.weight[i], all.event[i], all.work[i]);
}

/**
 * The bins that cover a time, each from a multiple of the width. The last takes what comes later.
 * @template T
 * @param {number} from
 * @param {number} to
 * @param {number} width
 * @param {(start: number, end: number) => T} make
 */
function binsOver(from, to, width, make) {
	const first = Math.floor(from / width);
	const length = from < to ? Math.ceil(to / width) - first : 0;
	const bins = Array.from({ length }, (_, i) =>
		make((first + i) * width, (first + i + 1) * width),
	);
	/** @param {number} time @returns {T | undefined} */
	const binAt = (time) => bins[Math.min(Math.floor(time / width) - first, length - 1)];
	return { bins, binAt };
}

module.exports = { visitSamples, binsOver };
