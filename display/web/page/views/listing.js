// Gets the source or the instructions of a function from display/web/listing.c, and weighs them.
"use strict";

const { viewOf } = require("../selection.js");

/** @typedef {import("../types.js").Page} Page */
/** @typedef {import("../types.js").Tree} Tree */

/** MxCodeRowKind */
const KINDS = ["note", "function", "source", "instruction"];

/**
 * @typedef {object} Row
 * @property {string} kind one of KINDS
 * @property {number} line or 0
 * @property {string} address
 * @property {string} text
 * @property {string} remark
 * @property {boolean} isSubject it is the function's code, and not only near it
 * @property {[number[], number[]] | null} sets of stacks: exclusive and inclusive
 */

/** @typedef {Row & {own: number, total: number, before: number, isHot: boolean}} WeighedRow NaN is no value */
/** @typedef {{file: string, object: string, problems: string[], threshold: number, rows: Row[]}} Listing */

/** @param {Page} page @param {Tree} tree @param {number} func @param {string} kind "source" or "asm" */
async function askFor({ source }, { scope }, func, kind) {
	if (source.served) return source.ask("listing", { kind, function: String(func) }, scope);

	const listing = (await source.ask("listings", viewOf(scope)))?.[kind][func];
	if (listing) return { listing, store: await source.ask("listing-store") };
	throw new Error(
		`To stay small, this page holds the ${kind === "asm" ? "instructions" : "source"} of only the ` +
			"hottest functions.\n\nmx serve shows all of them, and so does the command below.",
	);
}

/** @param {Page} page @param {Tree} tree @param {number} func @param {string} kind @returns {Promise<Listing>} */
async function fetchListing(page, tree, func, kind) {
	const { listing, store } = await askFor(page, tree, func, kind);
	let at = 0;
	if (listing.error) throw new Error(listing.error);
	return {
		...listing,
		problems: Object.keys(listing.problems),
		rows: listing.steps.map((/** @type {number} */ step) => {
			const [kind, line, address, text, remark, own, total, isSubject] =
				store.rows[(at += step)];
			const sets = own < 0 ? null : [store.sets[own], store.sets[total]];
			return {
				kind: KINDS[kind],
				line,
				address,
				text,
				remark,
				sets,
				isSubject: isSubject > 0,
			};
		}),
	};
}

/**
 * As in mx display, a row is hot if it nears the largest exclusive or inclusive value.
 * @param {Listing} listing
 * @param {((runs: number[]) => number)[]} weighers of the sides
 * @returns {WeighedRow[]}
 */
function weighRows({ rows, threshold }, weighers) {
	const weigh = weighers[weighers.length - 1];
	const weighed = rows.map((row) => ({
		...row,
		own: row.sets ? weigh(row.sets[0]) : NaN,
		total: row.sets ? weigh(row.sets[1]) : NaN,
		before: row.sets ? weighers[0](row.sets[1]) : NaN,
		isHot: false,
	}));
	for (const key of /** @type {const} */ (["own", "total"])) {
		const least = weighed.reduce((most, row) => Math.max(most, row[key] || 0), 0) * threshold;
		for (const row of weighed) if (row[key] && row[key] * 100 >= least) row.isHot = true;
	}
	return weighed;
}

/**
 * The indexes of the function's own rows that have weight, the hottest first.
 * @param {WeighedRow[]} rows
 */
function rankRows(rows) {
	return [...rows.keys()]
		.filter((i) => rows[i].isSubject && rows[i].total)
		.sort((a, b) => rows[b].total - rows[a].total || rows[b].own - rows[a].own);
}

module.exports = { fetchListing, weighRows, rankRows };
