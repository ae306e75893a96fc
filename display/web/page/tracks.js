// Reads what display/web/tracks.c has packed.
"use strict";

const { unpack } = require("./columns.js");

/** @typedef {import("./types.js").Tracks} Tracks */

/** @param {any} answer @param {import("./types.js").About} about @returns {Promise<Tracks & {stack: Uint32Array}>} */
async function readTracks(answer, about) {
	const [time, weight, classes, stack] = await Promise.all(
		[answer.gaps, answer.weights, answer.classes, answer.stacks].map(unpack),
	);
	const [event, work] = [new Uint8Array(time.length), new Uint8Array(time.length)];
	const kinds = about.classes.work.length;
	const tracks = [];
	let end = 0;
	for (const [thread, side, count] of answer.tracks) {
		const first = end;
		end += count;
		tracks.push({ thread, side, first, end });
		for (let i = first + 1; i < end; i++) {
			// The stacks of one span's sums are steps too.
			if (answer.grain && stack.length && !time[i]) stack[i] += stack[i - 1];
			time[i] += time[i - 1];
		}
	}
	for (let i = 0; i < end; i++) {
		const kind = classes[i] | 0;
		work[i] = kind % kinds;
		event[i] = (kind / kinds) | 0;
	}
	return {
		tracks,
		grain: answer.grain,
		time,
		weight,
		event,
		work,
		stack: new Uint32Array(stack),
	};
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
 * The selected threads' tracks, cut to the selected time.
 * @param {Tracks} all @param {import("./types.js").Selection} selection @param {import("./types.js").About} about
 */
function selectTracks({ tracks, time }, selection, about) {
	const threads = selection.threads && new Set(selection.threads);
	return tracks.flatMap((track) => {
		const own = track.side === 0 ? about.baselineOwns : { time: false, threads: false };
		if (threads && !own.threads && track.thread < 0)
			throw new Error(
				"This page has too many samples to tell threads apart. Write it with -thread_select, or use mx serve.",
			);
		if (threads && !own.threads && !threads.has(track.thread)) return [];
		const [from, to] = (!own.time && selection.time) || [0, Infinity];
		return { ...track, first: entryAt(time, track, from), end: entryAt(time, track, to) };
	});
}

/**
 * For each event, 1 if a metric counts it.
 * @param {import("./types.js").About} about @param {import("./types.js").Metric} metric
 */
function countedEvents(about, metric) {
	return Uint8Array.from(about.metrics, (_, event) => Number(metric.events.includes(event)));
}

module.exports = { readTracks, entryAt, selectTracks, countedEvents };
