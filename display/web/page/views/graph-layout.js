// Chooses the functions around one, and places them in rows: callers above, callees below.
"use strict";

const { findNeighbours, flatten } = require("./measure.js");

/** @typedef {import("../types.js").Tree} Tree */
/** @typedef {{func: number, rank: number, x: number, y: number}} Box x and y are its middle */
/** @typedef {{from: Box, to: Box, weight: number}} Arrow from the caller */
/** @typedef {{boxes: Box[], arrows: Arrow[], left: number, top: number, width: number, height: number}} Graph */

const BOX = { width: 164, height: 36 };
const STEP = { x: BOX.width + 16, y: BOX.height + 38 };
const MOST_IN_ROW = 7;
/** Beyond the centre's own neighbours, a call needs this part of the centre's weight. */
const LEAST_SHARE = 0.02;

/**
 * Puts each box as near to where it wants to be as its neighbours allow.
 * @param {Box[]} row
 */
function spread(row) {
	/**
	 * Runs of boxes that touch.
	 * @type {{first: number, count: number, sum: number}[]}
	 */
	const runs = [];
	row.sort((a, b) => a.x - b.x);
	row.forEach(({ x }, i) => {
		let run = { first: i, count: 1, sum: x - i * STEP.x };
		for (
			let last;
			(last = runs[runs.length - 1]) && last.sum / last.count >= run.sum / run.count;
		) {
			run = { first: last.first, count: last.count + run.count, sum: last.sum + run.sum };
			runs.pop();
		}
		runs.push(run);
	});
	for (const { first, count, sum } of runs)
		for (let i = first; i < first + count; i++) row[i].x = sum / count + i * STEP.x;
}

/**
 * Adds the next row in a direction, and the arrows that lead to it or to boxes that are there.
 * @param {Tree} tree
 * @param {Map<number, Box>} boxes
 * @param {Arrow[]} arrows
 * @param {Box[]} previous
 * @param {number} rank negative for callers
 * @param {number} least
 */
function addRow(tree, boxes, arrows, previous, rank, least) {
	const calls = previous
		.flatMap((near) =>
			findNeighbours(tree, near.func)[rank < 0 ? "callers" : "callees"].map((far) => ({
				near,
				...far,
			})),
		)
		.filter(({ func }) => func)
		.sort((a, b) => b.weight - a.weight);
	/** @type {Box[]} */
	const row = [];
	for (const { near, func, weight } of calls) {
		if (weight < least || (!boxes.has(func) && row.length === MOST_IN_ROW)) continue;
		/* The heaviest is in the middle, and the others to its sides in turn. */
		const nudge = row.length * (row.length % 2 ? 1 : -1);
		const far = boxes.get(func) ?? { func, rank, x: near.x + nudge, y: rank * STEP.y };
		const [from, to] = rank < 0 ? [far, near] : [near, far];
		if (!boxes.has(func)) row.push(far);
		boxes.set(func, far);
		if (!arrows.some((arrow) => arrow.from === from && arrow.to === to))
			arrows.push({ from, to, weight });
	}
	spread(row);
	return row;
}

/** @param {Tree} tree @param {number} centre @param {number} reach in calls @returns {Graph} */
function layOutGraph(tree, centre, reach) {
	const middle = { func: centre, rank: 0, x: 0, y: 0 };
	const boxes = new Map([[centre, middle]]);
	/** @type {Arrow[]} */
	const arrows = [];
	let [above, below] = [[middle], [middle]];

	for (let rank = 1; rank <= reach; rank++) {
		const least = rank > 1 ? Math.max(LEAST_SHARE * flatten(tree).total[centre], 1) : 0;
		above = addRow(tree, boxes, arrows, above, -rank, least);
		below = addRow(tree, boxes, arrows, below, rank, least);
	}
	const all = [...boxes.values()];
	const [xs, ys] = [all.map(({ x }) => x), all.map(({ y }) => y)];
	const [left, top] = [Math.min(...xs) - STEP.x * 0.7, Math.min(...ys) - STEP.y / 2];
	const [right, bottom] = [Math.max(...xs) + STEP.x * 0.7, Math.max(...ys) + STEP.y / 2];
	return { boxes: all, arrows, left, top, width: right - left, height: bottom - top };
}

module.exports = { BOX, layOutGraph };
