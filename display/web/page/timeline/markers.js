// The rows of phases, marks, and what a JVM's compilers and collector did.
"use strict";

const { formatDuration } = require("../format.js");
const { formatPointed } = require("./axis.js");
const { heading, line } = require("./tips.js");

/** @typedef {import("../types.js").Marker} Marker */
/** @typedef {import("./types.js").Row} Row */
/** @typedef {import("./types.js").Scale} Scale */
/** @typedef {{markers: Marker[], texts: string[], scale: Scale, label: string}} Lane */

const HEIGHT = 17;
const REACH_PIXELS = 3;
const MOST_LISTED = 6;

/**
 * Those at a time or, if there is none, beside it.
 * @param {Lane} lane
 * @param {number} time
 * @param {boolean} lasting or else only their starts count
 */
function markersAt({ markers, scale }, time, lasting) {
	const reach = ((scale.range[1] - scale.range[0]) * REACH_PIXELS) / scale.width;
	const within = markers.filter(
		([start, length]) => lasting && start <= time && time < start + length,
	);
	return within.length ? within : markers.filter(([start]) => Math.abs(start - time) <= reach);
}

/**
 * @param {Lane} lane @param {boolean} lasting @param {(marker: Marker) => string | null} colourOf
 */
function rowOf(lane, lasting, colourOf) {
	const { texts, label, scale, markers } = lane;
	/** @param {Marker} marker */
	const tell = (marker) => {
		const [, length, , name, detail] = marker;
		return line(
			colourOf(marker),
			texts[name],
			[texts[detail], length ? formatDuration(length) : ""].filter(Boolean).join(", "),
		);
	};
	return {
		key: label,
		label,
		note: String(markers.length),
		height: HEIGHT,
		/** @param {number} time */
		describe(time) {
			const found = markersAt(lane, time, lasting).sort((a, b) => b[1] - a[1]);
			const rest =
				found.length > MOST_LISTED
					? [line(null, `and ${found.length - MOST_LISTED} more`, "")]
					: [];
			return [
				heading(label, formatPointed(time, scale)),
				...found.slice(0, MOST_LISTED).map(tell),
				...rest,
			];
		},
		/** @param {number} time @returns {import("./types.js").Span | null} */
		spanAt(time) {
			const [found] = lasting ? markersAt(lane, time, true) : [];
			return found?.[1] ? [found[0], found[0] + found[1]] : null;
		},
	};
}

/**
 * Labelled boxes.
 * @param {Lane} lane @returns {Row}
 */
function spanRow(lane) {
	const { markers, texts, scale } = lane;
	/** @param {CanvasRenderingContext2D} context */
	function draw(context) {
		for (const [start, length, , name] of markers) {
			const left = Math.round(Math.max(scale.x(start), -2));
			const width = Math.round(Math.min(scale.x(start + length), scale.width)) - left;
			if (width < 0) continue;
			context.fillStyle = scale.paint("--selected");
			context.fillRect(left, 2, width - 1, HEIGHT - 3);
			context.fillStyle = scale.paint("--accent");
			context.fillRect(left, 2, 2, HEIGHT - 3);
			if (width < 16) continue;
			let text = texts[name].replace(width < 56 ? /^Phase / : /^/, "").slice(0, width / 4);
			while (text && context.measureText(text).width > width - 8)
				text = `${text.slice(0, -2)}…`.replace(/^…$/, "");
			context.fillStyle = scale.paint("--text");
			context.fillText(text, left + 6, HEIGHT / 2 + 1);
		}
	}
	return { ...rowOf(lane, true, () => null), draw };
}

/** @param {Lane} lane @returns {Row} */
function pauseRow(lane) {
	const { markers, scale } = lane;
	/** @param {CanvasRenderingContext2D} context */
	function draw(context) {
		context.fillStyle = scale.paint("--gc");
		for (const [start, length] of markers)
			context.fillRect(
				scale.x(start),
				3,
				Math.max(scale.x(start + length) - scale.x(start), 1.5),
				HEIGHT - 5,
			);
	}
	return { ...rowOf(lane, true, () => "--gc"), draw };
}

/**
 * Steps of a level.
 * @param {Lane} lane
 * @param {number} least the lowest top of its scale
 * @param {(top: number) => string} noteOf
 * @returns {Row}
 */
function levelRow(lane, least, noteOf) {
	const { markers, scale } = lane;
	const most = markers.reduce((top, marker) => Math.max(top, marker[5]), 0);
	/** @param {CanvasRenderingContext2D} context */
	function draw(context) {
		context.fillStyle = scale.paint("--compiler");
		for (const [start, length, , , , level] of markers) {
			const height = Math.ceil(scale.lift(level / Math.max(most, least)) * (HEIGHT - 2));
			const left = Math.floor(scale.x(start));
			context.fillRect(
				left,
				HEIGHT - height,
				Math.ceil(scale.x(start + length)) - left,
				height,
			);
		}
	}
	return { ...rowOf(lane, true, () => "--compiler"), note: noteOf(most), draw };
}

/**
 * Bars of how many start in each column.
 * @param {Lane} lane
 * @param {string[]} variables from the bottom
 * @param {(marker: Marker) => number} kindOf
 * @returns {Row}
 */
function countRow(lane, variables, kindOf) {
	const { markers, scale } = lane;
	/** @param {CanvasRenderingContext2D} context */
	function draw(context) {
		const columns = Array.from({ length: Math.ceil(scale.width / REACH_PIXELS) }, () =>
			variables.map(() => 0),
		);
		for (const marker of markers) {
			const column = columns[Math.floor(scale.x(marker[0]) / REACH_PIXELS)];
			if (column) column[kindOf(marker)]++;
		}
		const totals = columns.map((counts) => counts.reduce((a, b) => a + b));
		const top = Math.max(...totals);
		columns.forEach((counts, i) => {
			const each = Math.max(scale.lift(totals[i] / top) * (HEIGHT - 2), 3) / totals[i];
			let y = HEIGHT;
			counts.forEach((count, kind) => {
				context.fillStyle = scale.paint(variables[kind]);
				if (count)
					context.fillRect(
						i * REACH_PIXELS,
						(y -= count * each),
						REACH_PIXELS - 1,
						count * each,
					);
			});
		});
	}
	return { ...rowOf(lane, false, (marker) => variables[kindOf(marker)]), draw };
}

/** @param {import("../types.js").Markers} all @param {import("../types.js").Kind[]} tiers @param {Scale} scale */
function markerRows(all, tiers, scale) {
	/**
	 * One for each experiment that has enough.
	 * @param {string} title @param {Marker[]} markers @param {(lane: Lane) => Row} make
	 */
	const rows = (title, markers, make, least = 1) => {
		const experiments = [...new Set(markers.map((marker) => marker[2]))].sort((a, b) => a - b);
		return experiments.flatMap((experiment) => {
			const own = markers.filter((marker) => marker[2] === experiment);
			const label =
				experiments.length > 1 || experiment > 1 ? `${experiment}: ${title}` : title;
			return own.length < least
				? []
				: [make({ markers: own, texts: all.texts, scale, label })];
		});
	};
	return {
		spans: [
			...rows("Phases", all.phases, spanRow, 2),
			...rows("Marks", all.marks, spanRow),
			...rows("Warm-up", all.plateaus, (lane) => ({ ...spanRow(lane), note: "" })),
		],
		events: [
			...rows("Compilations", all.compilations, (lane) =>
				countRow(
					lane,
					tiers.map(({ variable }) => variable),
					(marker) => marker[5],
				),
			),
			...rows("Deoptimisations", all.deoptimizations, (lane) =>
				countRow(lane, ["--error"], () => 0),
			),
			...rows("Compile queues", all.queues, (lane) => levelRow(lane, 1, String), 2),
			...rows("Code cache", all.cache, (lane) => levelRow(lane, 100, (top) => `${top}%`), 2),
			...rows("GC pauses", all.pauses, pauseRow),
		],
	};
}

module.exports = { markerRows };
