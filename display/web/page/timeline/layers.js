// Decides what the rows of activity stack: CPU time by its work, waits by their cause, or a metric.
"use strict";

const { WORK } = require("../colours.js");

/** @typedef {import("../types.js").About} About */
/** @typedef {import("../types.js").Metric} Metric */
/** @typedef {import("./bins.js").Layers} Layers */

const CPU = "totalcpu";
const WAITS = new Map([
	["waitcpu", "Waits for a CPU"],
	["waitio", "I/O"],
	["waitlock", "Lock"],
	["waitother", "Other wait"],
	["waitsleep", "Sleep"],
]);

/**
 * For event * WORK.length + work, 1 if some entry is such.
 * @param {About} about @param {import("../types.js").Tracks} tracks
 */
function findClasses(about, { event, work }) {
	const present = new Uint8Array(about.metrics.length * WORK.length);
	for (let i = 0; i < event.length; i++) present[event[i] * WORK.length + work[i]] = 1;
	return present;
}

/** @param {About} about @param {Uint8Array} present @param {number[]} events @returns {Layers} */
function layersOf({ metrics }, present, events) {
	/** @type {Layers["kinds"]} */
	const kinds = [];
	const places = new Int16Array(present.length).fill(-1);
	const order = [CPU, ...WAITS.keys()];
	for (const event of [...events].sort(
		(a, b) => order.indexOf(metrics[a].name) - order.indexOf(metrics[b].name),
	)) {
		const { name, title } = metrics[event];
		const wait = WAITS.get(name);
		const whole = { title: wait ?? title, variable: wait ? `--${name}` : "--native" };
		WORK.forEach((work, i) => {
			const kind = name === CPU ? work : whole;
			if (!present[event * WORK.length + i]) return;
			if (!kinds.includes(kind)) kinds.push(kind);
			places[event * WORK.length + i] = kinds.indexOf(kind);
		});
	}
	return { kinds, places, timed: events.every((event) => metrics[event].unit === "ns") };
}

/**
 * Those of the chart of CPU time, of the metric's chart if it is another, and of the threads.
 * @param {About} about @param {Uint8Array} present @param {Metric} metric
 */
function chooseLayers(about, present, metric) {
	const indexes = about.metrics.map((_, event) => event);
	const cpu = indexes.filter((event) => about.metrics[event].name === CPU);
	const states = [...cpu, ...indexes.filter((event) => WAITS.has(about.metrics[event].name))];
	const isState = metric.events.some((event) => states.includes(event));
	return {
		cpu: layersOf(about, present, cpu),
		metric: layersOf(about, present, metric.name === CPU ? [] : metric.events),
		threads: layersOf(about, present, isState ? states : metric.events),
	};
}

module.exports = { findClasses, chooseLayers };
