// A Selection in the words of mx display.
"use strict";

const { formatSeconds } = require("./format.js");

/** @typedef {import("./types.js").About} About */
/** @typedef {import("./types.js").Selection} Selection */

/** @param {[number, number]} time */
const spellTime = (time) => time.map(formatSeconds).join("-");

/**
 * A time widened to whole spans, if the page has only those.
 * @param {[number, number] | null} time @param {About} about @returns {[number, number] | null}
 */
function snapTime(time, { coarse: { span }, range }) {
	if (!time || !span) return time;
	return [
		Math.max(Math.floor(time[0] / span) * span, range[0]),
		Math.min(Math.ceil(time[1] / span) * span, range[1]),
	];
}

/**
 * "1,3-5"
 * @param {number[]} numbers in order
 */
function spellRanges(numbers) {
	/** @type {[number, number][]} */
	const ranges = [];
	for (const number of numbers) {
		const last = ranges[ranges.length - 1];
		if (last && last[1] === number - 1) last[1] = number;
		else ranges.push([number, number]);
	}
	return ranges.map(([from, to]) => (from === to ? from : `${from}-${to}`)).join(",");
}

/**
 * As thread_select reads them.
 * @param {number[]} indexes @param {About} about
 */
function spellThreads(indexes, { threads }) {
	/** @type {Map<number, number[]>} */
	const byExperiment = new Map();
	for (const { experiment, number } of indexes.map((index) => threads[index])) {
		if (!byExperiment.has(experiment)) byExperiment.set(experiment, []);
		byExperiment.get(experiment)?.push(number);
	}
	const named = threads.some((thread) => thread.experiment > 1);
	return Array.from(byExperiment, ([experiment, numbers]) => {
		return (named ? `${experiment}:` : "") + spellRanges(numbers.sort((a, b) => a - b));
	}).join("+");
}

/**
 * The reverse. Null if none of them exists.
 * @param {string} text @param {About} about
 */
function readThreads(text, { threads }) {
	const ranges = text.split("+").flatMap((group) => {
		const [list, experiment = "1"] = group.split(":").reverse();
		return list.split(",").map((range) => {
			const ends = range.split("-").map(Number);
			return { experiment: Number(experiment), from: ends[0], to: ends[1] ?? ends[0] };
		});
	});
	const indexes = threads.flatMap(({ experiment, number }, index) =>
		ranges.some(
			(each) => each.experiment === experiment && each.from <= number && number <= each.to,
		)
			? [index]
			: [],
	);
	return indexes.length ? indexes : null;
}

/**
 * What a server is told of it.
 * @param {Selection} selection @param {About} about
 */
function parametersOf(selection, about) {
	const { time, threads, filter, metric } = selection;
	return {
		time: time ? spellTime(time) : "",
		threads: threads ? spellThreads(threads, about) : "",
		filter,
		...viewOf(selection),
		metric,
	};
}

/**
 * The part of it that says how stacks are shown.
 * @param {Selection} selection
 */
const viewOf = ({ mode, mine }) => ({ mode, mine: mine ? "1" : "0" });

/**
 * The same without what selects samples.
 * @param {Selection} selection @returns {Selection}
 */
const wholeOf = (selection) => ({ ...selection, time: null, threads: null, filter: "" });

/** @param {Selection} selection @param {About} about */
function metricOf(selection, about) {
	return about.metrics.find(({ name }) => name === selection.metric) ?? about.metrics[0];
}

/**
 * For a POSIX shell, on one line and with nothing that a terminal obeys.
 * @param {string} word
 */
function quote(word) {
	if (/^[\w%+,./:=@-]+$/.test(word)) return word;
	if (!/\p{C}/u.test(word)) return `'${word.replaceAll("'", "'\\''")}'`;
	/** @param {string} character */
	const escape = (character) =>
		Array.from(
			new TextEncoder().encode(character),
			(byte) => `\\${byte.toString(8).padStart(3, "0")}`,
		).join("");
	return `$'${word.replace(/[\p{C}'\\]/gu, escape)}'`;
}

/** @param {Selection} selection @param {About} about @param {string[]} report */
function commandOf(selection, about, report) {
	const { time, threads, filter, mode, metric } = parametersOf(selection, about);
	const words = ["mx", "display", ...about.words];
	if (mode !== about.start.mode) words.push("-viewmode", mode);
	if (selection.mine !== about.start.mine)
		words.push("-only_my_code", selection.mine ? "on" : "off");
	if (metric !== about.start.metric)
		words.push("-metrics", `e.%${metric}:i.%${metric}`, "-sort", `e.${metric}`);
	if (time) words.push("-time_select", time);
	if (threads) words.push("-thread_select", threads);
	if (filter) words.push("-filters", filter);
	words.push(
		...report,
		...(about.paths.some((path) => path.startsWith("-")) ? ["--"] : []),
		...about.paths,
	);
	return words.map(quote).join(" ");
}

module.exports = { snapTime, spellTime, readThreads, viewOf, wholeOf, parametersOf, metricOf, commandOf };
