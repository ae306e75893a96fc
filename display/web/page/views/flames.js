// Draws a flame graph with its root at the top, and lets the user walk and zoom in it. The work is
// bounded by the pixels: frames that are too narrow, or below the window, are never made.
"use strict";

const { colour } = require("../colours.js");
const { element, prepareCanvas } = require("../dom.js");
const { lengthOf } = require("./columns.js");
const { focusOn, openCode } = require("./focus.js");
const { remembered } = require("./measure.js");
const { legendOf } = require("./palette.js");

/** @typedef {import("../types.js").Page} Page */
/** @typedef {import("./branch.js").Branch} Branch */
/** @typedef {{branch: Branch, left: number, width: number}} Frame */

/**
 * @typedef {object} Scene
 * @property {Branch} root
 * @property {import("./palette.js").Palette} palette
 * @property {Uint8Array | null} matches
 * @property {(branch: Branch) => number} weigh gives the width
 * @property {(branch: Branch) => (Node | string)[]} describe for the tooltip
 */

const ROW = 18;
const NARROWEST = 0.5;
const NARROWEST_LABELLED = 26;
const MARGIN = 6;

/** @type {[string, string][]} */
const FLAME_KEYS = [
	["↑ ↓ ← →", "Move among the frames"],
	["Enter", "Zoom to the frame, and then open its source"],
	["Backspace, Home", "Zoom out a step, or all the way"],
	["i", "Invert"],
	["/", "Find"],
];

const deepestOf = remembered((/** @type {import("../types.js").Tree} */ { depth }) =>
	depth.reduce((a, b) => Math.max(a, b)),
);

/**
 * The longest form of a name that fits. The end of a qualified name says the most.
 * @param {CanvasRenderingContext2D} context
 * @param {import("../types.js").Func} func
 * @param {number} room
 */
function fitName(context, { name, brief }, room) {
	/** @param {string} text */
	const fits = (text) => text.length < room / 2 && context.measureText(text).width <= room;
	const short = brief.replace(/^(?:[a-z_]\w*\.)+(?=[^.]+\.[^.]+$)|^(?:\w+::)+(?=\w+::)/, "");
	const inner = short.replace(/^\w+\$(?=[A-Z])/, "");
	const last = short.replace(/^[\w$]+(?:\.|::)(?=[\w$<~])/, "");
	const whole = [name, short, inner, last].find(fits);
	if (whole) return whole;
	let length = Math.min(last.length, Math.floor(room / 4));
	while (length > 1 && !fits(`${last.slice(0, length)}…`)) length--;
	return `${last.slice(0, length)}…`;
}

class Flames {
	/** @param {Page} page @param {string} prefix of its keys in the state */
	constructor(page, prefix) {
		this.page = page;
		this.zoomKey = `${prefix}zoom`;
		this.cursorKey = `${prefix}at`;
		/** @type {(Scene & {zoom: Branch, cursor: Branch}) | null} */
		this.scene = null;
		/**
		 * Those of each level, from the left.
		 * @type {Frame[][]}
		 */
		this.levels = [];
		this.canvas = element("canvas");
		this.sheet = element("div", {}, this.canvas);
		this.legend = element("div", { className: "legend" });
		this.root = element(
			"div",
			{ className: "flames", tabIndex: 0, attributes: { role: "application" } },
			this.sheet,
		);
		this.reset = element(
			"button",
			{ onclick: () => this.scene && this.zoomTo(this.scene.root) },
			"Zoom out",
		);
		this.root.addEventListener("scroll", () => this.draw());
		this.canvas.addEventListener("mouseleave", () => page.tip(null));
		this.canvas.addEventListener("mousemove", (event) => {
			const branch = this.branchAt(event);
			this.canvas.style.cursor = branch ? "pointer" : "";
			if (!branch || !this.scene) return page.tip(null);
			const hint =
				branch === this.scene.zoom
					? "Click for its source"
					: "Click to zoom, double-click for its source";
			page.tip(
				event,
				...this.scene.describe(branch),
				element("div", { className: "muted" }, branch.parent ? hint : ""),
			);
		});
		this.canvas.addEventListener("click", (event) => {
			const branch = this.branchAt(event);
			if (branch) this.enter(branch, event.detail > 1);
		});
	}

	/** @param {MouseEvent} event */
	branchAt({ offsetX, offsetY }) {
		const level = this.levels[Math.floor((offsetY + this.root.scrollTop) / ROW)];
		return level?.find(({ left, width }) => offsetX >= left && offsetX < left + width)?.branch;
	}

	/** @param {Branch} branch @param {boolean} [isRepeated] */
	enter(branch, isRepeated = false) {
		if (isRepeated || branch === this.scene?.zoom)
			openCode(this.page, branch.tree, branch.func);
		else this.zoomTo(branch);
	}

	/** @param {Branch} branch */
	zoomTo(branch) {
		const own = { [this.zoomKey]: branch.path, [this.cursorKey]: "" };
		this.page.tip(null);
		this.page.set(branch.parent ? focusOn(branch.tree, branch.func, own) : { own, focus: "" });
	}

	/**
	 * Returns the function under the cursor.
	 * @param {Scene} scene
	 */
	show(scene) {
		const { own } = this.page.state;
		const before = this.scene?.cursor;
		const zoom = scene.root.follow(own[this.zoomKey] ?? "");
		const cursor = zoom.follow(own[this.cursorKey] ?? "");
		const top = cursor.depth * ROW;

		this.scene = { ...scene, zoom, cursor };
		this.legend.replaceChildren(...legendOf(scene.palette.legend));
		this.reset.disabled = !zoom.parent;
		this.root.setAttribute(
			"aria-label",
			`Flame graph, at ${cursor.tree.functions[cursor.func].name}`,
		);
		this.sheet.style.height = `${Math.max(this.sheet.offsetHeight, top + this.root.clientHeight)}px`;
		if (cursor !== before)
			this.root.scrollTop = Math.min(
				Math.max(this.root.scrollTop, top + ROW - this.root.clientHeight),
				top,
			);
		this.draw();
		return cursor.func;
	}

	/**
	 * On a logarithmic scale, a frame's own weight and its children share its width by their
	 * logarithms.
	 * @param {Frame} frame @param {Scene} scene @param {Frame[]} level
	 */
	addChildren({ branch, left, width }, { weigh }, level) {
		const whole = weigh(branch);
		const { log } = this.page.state;
		const least = log ? 0 : (whole * NARROWEST) / width;
		const children = [...branch.childrenFrom(least)].sort(
			(a, b) => Number(a.isOpaque) - Number(b.isOpaque),
		);
		const lengths = children.map((child) => lengthOf(weigh(child), whole, log));
		const rest = children.reduce((own, child) => own - weigh(child), whole);
		const unit = width / lengths.reduce((a, b) => a + b, lengthOf(rest, whole, log));
		children.forEach((child, i) => {
			if (lengths[i] * unit >= NARROWEST)
				level.push({ branch: child, left, width: lengths[i] * unit });
			left += lengths[i] * unit;
		});
	}

	/** @param {Scene & {zoom: Branch}} scene @param {number} depth that is needed */
	layOut(scene, depth) {
		const width = this.root.clientWidth - 2 * MARGIN;
		const levels = scene.zoom.lineage.map((branch) => [{ branch, left: MARGIN, width }]);
		while (levels.length <= depth) {
			/** @type {Frame[]} */
			const level = [];
			for (const frame of levels[levels.length - 1]) this.addChildren(frame, scene, level);
			if (!level.length) break;
			levels.push(level);
		}
		return levels;
	}

	draw() {
		const { scene, root } = this;
		if (!scene) return;
		const first = Math.floor(root.scrollTop / ROW);
		const last = Math.ceil((root.scrollTop + root.clientHeight) / ROW);

		this.levels = this.layOut(scene, scene.root.leaves ? last + 1 : Infinity);
		const isCut = scene.root.leaves && this.levels.length > last + 1;
		const rows = isCut ? deepestOf(scene.root.tree) + 1 : this.levels.length;
		/* A sheet that shrank would move the frames under the pointer. */
		this.sheet.style.height = `${Math.max(rows * ROW, root.scrollTop + root.clientHeight)}px`;

		const context = prepareCanvas(this.canvas, root.clientWidth, root.clientHeight);
		const inks = {
			text: colour("--on-fill"),
			faint: colour("--text"),
			cursor: colour("--text"),
		};
		this.levels.slice(first, last).forEach((level, i) => {
			for (const frame of level)
				this.drawFrame(context, scene, frame, (first + i) * ROW - root.scrollTop, inks);
		});
	}

	/**
	 * @param {CanvasRenderingContext2D} context
	 * @param {Scene & {zoom: Branch, cursor: Branch}} scene
	 * @param {Frame} frame
	 * @param {number} top
	 * @param {Record<string, string>} inks
	 */
	drawFrame(context, { palette, matches, zoom, cursor }, { branch, left, width }, top, inks) {
		const isFaint = matches ? !matches[branch.func] : branch.depth < zoom.depth;
		const inner = width > 2 ? width - 1 : width;

		context.globalAlpha = isFaint ? 0.3 : 1;
		context.fillStyle = palette.fill(branch);
		context.fillRect(left, top, inner, ROW - 1);
		let at = left;
		for (const [fill, part] of (width > 8 && branch.parent && palette.stripe?.(branch)) || []) {
			context.fillStyle = fill;
			context.fillRect(at, top + ROW - 5, part * inner, 4);
			at += part * inner;
		}
		context.globalAlpha = isFaint ? 0.75 : 1;
		context.fillStyle = isFaint ? inks.faint : inks.text;
		if (width >= NARROWEST_LABELLED)
			context.fillText(
				fitName(context, branch.tree.functions[branch.func], width - 7),
				left + 3,
				top + ROW / 2,
			);
		if (branch !== cursor || !branch.parent) return;
		context.globalAlpha = 1;
		context.strokeStyle = inks.cursor;
		context.lineWidth = 2;
		context.strokeRect(left + 1, top + 1, Math.max(inner - 2, 0), ROW - 3);
	}

	/** @param {KeyboardEvent} event */
	key({ key }) {
		if (!this.scene) return false;
		const { root, zoom, cursor } = this.scene;
		const level = (this.levels[cursor.depth] ?? []).map(({ branch }) => branch);
		const below = this.levels[cursor.depth + 1]?.find(({ branch }) => branch.parent === cursor);
		const moves = new Map([
			["ArrowUp", cursor.parent],
			["ArrowDown", below?.branch],
			["ArrowLeft", level[level.indexOf(cursor) - 1]],
			["ArrowRight", level[level.indexOf(cursor) + 1]],
		]);
		const next = moves.get(key);

		if (key === "Enter") this.enter(cursor);
		else if (key === "Home") this.zoomTo(root);
		else if (key === "Backspace" || (next && next.depth < zoom.depth))
			this.zoomTo(zoom.parent ?? root);
		else if (next) {
			const own = { [this.cursorKey]: next.path.slice(zoom.path.length) };
			this.page.set(focusOn(next.tree, next.func, own), true);
		} else return moves.has(key);
		return true;
	}
}

module.exports = { FLAME_KEYS, Flames, fitName };
