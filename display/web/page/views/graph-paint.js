// Paints a graph of calls, in the graph's own coordinates.
"use strict";

const { colour } = require("../colours.js");
const { formatAmount, formatShare } = require("../format.js");
const { lengthOf } = require("./columns.js");
const { fitName } = require("./flames.js");
const { BOX } = require("./graph-layout.js");
const { flatten } = require("./measure.js");

/** @typedef {import("../types.js").Tree} Tree */
/** @typedef {import("./graph-layout.js").Arrow} Arrow */
/** @typedef {import("./graph-layout.js").Box} Box */

const HEAD = 7;

/**
 * The four points of an arrow's curve. A call that does not go down leaves and enters at the side.
 * @param {Arrow} arrow
 */
function curveOf({ from, to }) {
	if (to.rank > from.rank) {
		const lean = Math.max(Math.min((to.x - from.x) / 6, BOX.width / 2.4), -BOX.width / 2.4);
		const [top, bottom] = [from.y + BOX.height / 2, to.y - BOX.height / 2 - HEAD];
		const [start, end] = [from.x + lean, to.x - lean];
		return [
			[start, top],
			[start, top + 22],
			[end, bottom - 22],
			[end, bottom],
		];
	}
	const [start, end] = [from.x + BOX.width / 2, to.x + BOX.width / 2 + HEAD];
	const [low, high] = [from.y + 10, to.y - 10];
	return [
		[start, low],
		[start + 40, low + 14],
		[end + 30, high],
		[end, high],
	];
}

/** @param {CanvasRenderingContext2D} context @param {Arrow} arrow @param {number} thickness */
function paintArrow(context, arrow, thickness) {
	const [start, first, second, [x, y]] = curveOf(arrow);
	const isBack = arrow.to.rank <= arrow.from.rank;
	const half = 3 + thickness / 2;
	context.lineWidth = thickness;
	context.setLineDash(isBack ? [5, 3] : []);
	context.beginPath();
	context.moveTo(start[0], start[1]);
	context.bezierCurveTo(first[0], first[1], second[0], second[1], x, y);
	context.stroke();
	context.beginPath();
	const corners = isBack
		? [
				[0, -half],
				[0, half],
				[-HEAD, 0],
			]
		: [
				[-half, 0],
				[half, 0],
				[0, HEAD],
			];
	for (const [dx, dy] of corners) context.lineTo(x + dx, y + dy);
	context.fill();
	context.setLineDash([]);
}

/** @param {CanvasRenderingContext2D} context @param {Tree} tree @param {Box} box */
function paintText(context, tree, { func, x, y }) {
	const weight = flatten(tree).total[func];
	const [left, room] = [x - BOX.width / 2 + 9, BOX.width - 13];
	context.fillStyle = colour("--text");
	context.fillText(fitName(context, tree.functions[func], room), left, y - 7);
	context.globalAlpha = 0.75;
	context.fillText(
		`${formatAmount(weight, tree.metric)}  ${formatShare(weight, tree.total[0])}`,
		left,
		y + 9,
		room,
	);
	context.globalAlpha = 1;
}

/**
 * The warmer, the more of the centre's weight passes through it. Its edge tells the kind of code.
 * @param {CanvasRenderingContext2D} context
 * @param {Tree} tree
 * @param {Box} box
 * @param {number} heat
 */
function paintBox(context, tree, { func, rank, x, y }, heat) {
	const [left, top] = [x - BOX.width / 2, y - BOX.height / 2];
	context.fillStyle = `color-mix(in srgb, ${colour("--kernel")} ${Math.round(55 * heat)}%, ${colour("--panel")})`;
	context.fillRect(left, top, BOX.width, BOX.height);
	context.fillStyle = colour(tree.functions[func].category.variable);
	context.fillRect(left, top, 5, BOX.height);
	context.strokeStyle = colour(rank ? "--muted" : "--text");
	context.lineWidth = rank ? 0.7 : 2.5;
	context.strokeRect(left, top, BOX.width, BOX.height);
}

/**
 * Those of the centre's calls carry their weight.
 * @param {CanvasRenderingContext2D} context @param {Tree} tree @param {Arrow} arrow
 */
function paintLabel(context, tree, arrow) {
	const { from, to, weight } = arrow;
	if (to.rank - from.rank !== 1 || (from.rank && to.rank)) return;
	const [x, y] = from.rank
		? [from.x, from.y + BOX.height / 2 + 10]
		: [to.x, to.y - BOX.height / 2 - 16];
	const text = formatAmount(weight, tree.metric);
	context.textAlign = "center";
	context.lineWidth = 4;
	context.strokeStyle = colour("--background");
	context.fillStyle = colour("--text");
	context.strokeText(text, x, y);
	context.fillText(text, x, y);
	context.textAlign = "start";
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Tree} tree
 * @param {import("./graph-layout.js").Graph} graph
 * @param {{log: boolean, withText: boolean}} manner
 */
function paintGraph(context, tree, { boxes, arrows }, { log, withText }) {
	const whole = flatten(tree).total[boxes[0].func];
	context.lineJoin = "round";
	for (const arrow of [...arrows].reverse()) {
		const isCentral = !arrow.from.rank || !arrow.to.rank;
		context.strokeStyle = context.fillStyle = colour(isCentral ? "--accent" : "--other");
		paintArrow(context, arrow, 1 + 5 * lengthOf(arrow.weight, whole, log));
	}
	for (const box of boxes) {
		const flows = arrows.filter(({ from, to }) => (box.rank < 0 ? from : to) === box);
		const flow = box.rank ? flows.reduce((sum, { weight }) => sum + weight, 0) : whole;
		paintBox(context, tree, box, lengthOf(flow, whole, log));
		context.fillStyle = colour(box.rank ? "--other" : "--kernel");
		if (withText) paintText(context, tree, box);
		else context.fillRect(box.x - BOX.width / 2, box.y - BOX.height / 2, BOX.width, BOX.height);
	}
	if (withText) for (const arrow of arrows) paintLabel(context, tree, arrow);
}

module.exports = { paintGraph };
