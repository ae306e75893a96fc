// Decides what the rows of activity stack: CPU time by its work, waits by their cause, or a metric.
"use strict";

/** @typedef {import("../types.js").About} About */
/** @typedef {import("../types.js").Metric} Metric */
/** @typedef {import("./bins.js").Layers} Layers */

/**
 * By event and by work, 1 if some entry is such.
 * @param {About} about @param {import("../types.js").Tracks} tracks
 */
function findClasses({ classes }, { event, work }) {
	const present = classes.events.map(() => new Uint8Array(classes.work.length));
	for (let i = 0; i < event.length; i++) present[event[i]][work[i]] = 1;
	return present;
}

/** @param {About} about @param {Uint8Array[]} present @param {number[]} events @returns {Layers} */
function layersOf({ metrics, classes }, present, events) {
	/** @type {Layers["kinds"]} */
	const kinds = [];
	const places = present.map(({ length }) => new Int16Array(length).fill(-1));
	const { states } = classes;
	for (const event of [...events].sort((a, b) => states.indexOf(a) - states.indexOf(b)))
		classes.work.forEach((work, i) => {
			const kind = event === classes.cpu ? work : classes.events[event];
			if (!present[event][i]) return;
			if (!kinds.includes(kind)) kinds.push(kind);
			places[event][i] = kinds.indexOf(kind);
		});
	return { kinds, places, timed: events.every((event) => metrics[event].unit === "ns") };
}

/**
 * Those of the chart of CPU time, of the metric's chart if it is another, and of the threads.
 * @param {About} about @param {Uint8Array[]} present @param {Metric} metric
 */
function chooseLayers(about, present, metric) {
	const { cpu, states } = about.classes;
	const isState = metric.events.some((event) => states.includes(event));
	return {
		cpu: layersOf(about, present, about.metrics[cpu] ? [cpu] : []),
		metric: layersOf(about, present, metric === about.metrics[cpu] ? [] : metric.events),
		threads: layersOf(about, present, isState ? states : metric.events),
	};
}

module.exports = { findClasses, chooseLayers };
