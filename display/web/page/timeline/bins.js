// Sums tracks in narrow columns of time, and draws those as stacked bars.
"use strict";

const { entryAt } = require("../tracks.js");

/** @typedef {import("../types.js").Tracks} Tracks */
/** @typedef {import("./types.js").Scale} Scale */

/**
 * What a row stacks.
 * @typedef {object} Layers
 * @property {import("../types.js").Kind[]} kinds from the bottom
 * @property {Int16Array[]} places by event and by work, an index into the kinds, or -1
 * @property {boolean} timed the weights are time, and so say when each entry began
 */

/**
 * @typedef {object} Bins
 * @property {number} count
 * @property {number} length of each in time
 * @property {Float64Array} sums at kind * count + bin
 * @property {Float64Array} totals of each bin's kinds, in order of size
 */

/**
 * @param {Tracks} all
 * @param {Tracks["tracks"]} tracks
 * @param {Layers} layers
 * @param {Scale} scale
 * @param {number} pixels for each bin
 * @returns {Bins}
 */
function sumInBins(
	{ time, weight, event, work, grain },
	tracks,
	{ kinds, places, timed },
	scale,
	pixels,
) {
	const [from, to] = scale.range;
	const count = Math.ceil(scale.width / pixels);
	const length = (to - from) / count;
	const sums = new Float64Array(kinds.length * count);
	for (const track of tracks) {
		for (let i = entryAt(time, track, from); i < track.end; i++) {
			const lasted = Math.max(timed ? weight[i] : 1, grain);
			const start = (time[i] - lasted - from) / length;
			const kind = places[event[i]][work[i]];
			if (kind < 0 || start >= count) continue;
			const end = Math.min((time[i] - from) / length, count);
			const density = (weight[i] * length) / lasted;
			for (let at = Math.max(start, 0), bin = at | 0; at < end; at = ++bin)
				sums[kind * count + bin] += (Math.min(bin + 1, end) - at) * density;
		}
	}
	const totals = new Float64Array(count);
	sums.forEach((sum, at) => (totals[at % count] += sum));
	return { count, length, sums, totals: totals.sort() };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Bins} bins
 * @param {Layers} layers
 * @param {Scale} scale
 * @param {number} top the sum that fills the height
 * @param {number} height
 */
function drawBins(context, { count, sums }, { kinds }, scale, top, height) {
	const reached = new Float64Array(count);
	/**
	 * Bars that end on whole pixels leave no seams.
	 * @param {number} bin
	 */
	const edge = (bin) =>
		Math.round(((bin * scale.width) / count) * devicePixelRatio) / devicePixelRatio;
	/** @param {number} sum */
	const y = (sum) => height - scale.lift(Math.min(sum / top, 1)) * (height - 2);
	kinds.forEach(({ variable }, kind) => {
		context.fillStyle = scale.paint(variable);
		for (let bin = 0; bin < count; bin++) {
			const sum = sums[kind * count + bin];
			if (!sum) continue;
			const bottom = y(reached[bin]);
			const tall = Math.max(bottom - y(reached[bin] + sum), reached[bin] ? 0 : 1);
			context.fillRect(edge(bin), bottom - tall, edge(bin + 1) - edge(bin), tall);
			reached[bin] += sum;
		}
	});
}

/**
 * The kinds in the bin at a time, from the top.
 * @param {Bins} bins @param {Layers} layers @param {Scale} scale @param {number} time
 */
function kindsAt({ count, length, sums }, { kinds }, scale, time) {
	const bin = Math.min(Math.floor((time - scale.range[0]) / length), count - 1);
	return kinds
		.map((kind, i) => ({ ...kind, sum: sums[i * count + bin] }))
		.filter(({ sum }) => sum)
		.reverse();
}

module.exports = { sumInBins, drawBins, kindsAt };
