// Reads what display/web/tracks.c has packed.
"use strict";

const { WORK } = require("./colours.js");
const { unpack } = require("./columns.js");

/** @typedef {import("./types.js").Tracks} Tracks */

/** @param {any} answer @returns {Promise<Tracks & {stack: Float64Array}>} */
async function readTracks(answer) {
	const [time, weight, event, stack] = await Promise.all(
		[answer.gaps, answer.weights, answer.classes, answer.stacks].map(unpack),
	);
	const work = new Float64Array(event.length);
	const tracks = [];
	let end = 0;
	for (const [thread, side, count] of answer.tracks) {
		const first = end;
		end += count;
		tracks.push({ thread, side, first, end });
		for (let i = first + 1; i < end; i++) time[i] += time[i - 1];
	}
	for (let i = 0; i < end; i++) {
		const kind = event[i] | 0;
		work[i] = kind % WORK.length;
		event[i] = (kind / WORK.length) | 0;
	}
	return { tracks, grain: answer.grain, time, weight, event, work, stack };
}

/**
 * The first entry of a track that is not before a time, or the track's end.
 * @param {Float64Array} times @param {{first: number, end: number}} track @param {number} time
 */
function entryAt(times, { first, end }, time) {
	while (first < end) {
		const middle = (first + end) >>> 1;
		if (times[middle] < time) first = middle + 1;
		else end = middle;
	}
	return first;
}

/**
 * For each event, 1 if a metric counts it.
 * @param {import("./types.js").About} about @param {import("./types.js").Metric} metric
 */
function countedEvents(about, metric) {
	return Uint8Array.from(about.metrics, (_, event) => Number(metric.events.includes(event)));
}

module.exports = { readTracks, entryAt, countedEvents };
