// The graph of callers and callees, which pans and zooms, with an overview of all of it.
"use strict";

const { colour } = require("../colours.js");
const { element, prepareCanvas } = require("../dom.js");
const { focusOn, openCode } = require("./focus.js");
const { BOX, layOutGraph } = require("./graph-layout.js");
const { paintGraph } = require("./graph-paint.js");
const { flatten } = require("./measure.js");
const { tipTitle, tipTable, weightFact } = require("./tip.js");

/** @typedef {import("../types.js").Page} Page */
/** @typedef {import("../types.js").Tree} Tree */
/** @typedef {{x: number, y: number, zoom: number}} Camera the point in the middle */

const OVERVIEW = { width: 140, height: 72 };
const ZOOM = { least: 0.15, most: 2.5, step: 1.25, readable: 0.88 };
const PAN_STEP = 80;
const SETTLE_MS = 300;

class CallGraph {
	/** @param {Page} page */
	constructor(page) {
		this.page = page;
		/** @type {{tree: Tree, centre: number, reach: number, graph: import("./graph-layout.js").Graph} | null} */
		this.scene = null;
		/** @type {Camera} */
		this.camera = { x: 0, y: 0, zoom: 1 };
		/** The box of a click, which has moved away by the second of a double click. */
		this.clicked = 0;
		this.hasDragged = false;
		this.timer = 0;
		this.canvas = element("canvas");
		this.overview = element("canvas", {
			className: "overview",
			title: "Overview: drag to move",
		});
		this.root = element(
			"div",
			{
				className: "graph",
				tabIndex: 0,
				attributes: { role: "application", "aria-label": "Graph of calls" },
			},
			this.canvas,
			this.overview,
		);
		this.keys = new Map([
			["+", () => this.magnify(ZOOM.step)],
			["-", () => this.magnify(1 / ZOOM.step)],
			["=", () => this.look(this.fit(0))],
		]);
		this.listen();
	}

	listen() {
		const { canvas, overview, page } = this;
		for (const each of [canvas, overview])
			each.addEventListener("pointerdown", ({ pointerId }) => {
				each.setPointerCapture(pointerId);
				this.hasDragged = false;
			});
		canvas.addEventListener("pointermove", (event) => {
			if (!event.buttons) return this.describe(event);
			this.hasDragged = this.hasDragged || Math.hypot(event.movementX, event.movementY) > 1;
			if (this.hasDragged) this.pan(-event.movementX, -event.movementY);
		});
		canvas.addEventListener("pointerleave", () => page.tip(null));
		canvas.addEventListener("click", (event) => {
			if (this.hasDragged || !this.scene) return;
			const { tree, centre } = this.scene;
			if (event.detail === 1) this.clicked = this.boxAt(event)?.func ?? 0;
			page.tip(null);
			if (event.detail > 1 || this.clicked === centre) openCode(page, tree, this.clicked);
			else if (this.clicked) page.set(focusOn(tree, this.clicked));
		});
		canvas.addEventListener(
			"wheel",
			(event) => {
				event.preventDefault();
				this.magnify(
					ZOOM.step ** Math.max(Math.min(-event.deltaY / 100, 1), -1),
					this.pointAt(event),
				);
			},
			{ passive: false },
		);
		/** @param {PointerEvent} event */
		const jump = ({ buttons, offsetX, offsetY }) => {
			if (!buttons) return;
			const { x, y, zoom } = this.fit(0, OVERVIEW);
			this.look({
				x: x + (offsetX - OVERVIEW.width / 2) / zoom,
				y: y + (offsetY - OVERVIEW.height / 2) / zoom,
				zoom: this.camera.zoom,
			});
		};
		overview.addEventListener("pointerdown", jump);
		overview.addEventListener("pointermove", jump);
	}

	get size() {
		return { width: this.root.clientWidth, height: this.root.clientHeight };
	}

	/** @param {MouseEvent} event */
	pointAt({ offsetX, offsetY }) {
		const { x, y, zoom } = this.camera;
		return {
			x: x + (offsetX - this.size.width / 2) / zoom,
			y: y + (offsetY - this.size.height / 2) / zoom,
		};
	}

	/** @param {MouseEvent} event */
	boxAt(event) {
		const at = this.pointAt(event);
		return this.scene?.graph.boxes.find(
			({ x, y }) =>
				Math.abs(x - at.x) <= BOX.width / 2 && Math.abs(y - at.y) <= BOX.height / 2,
		);
	}

	/** @param {MouseEvent} event */
	describe(event) {
		const box = this.boxAt(event);
		this.canvas.style.cursor = box ? "pointer" : "";
		if (!box || !this.scene) return this.page.tip(null);
		const { tree } = this.scene;
		const { own, total } = flatten(tree);
		const hint = box.rank
			? "Click to centre, double-click for its source"
			: "Click for its source";
		this.page.tip(
			event,
			tipTitle(tree, box.func),
			tipTable([
				weightFact("Inclusive", tree, total[box.func]),
				weightFact("Exclusive", tree, own[box.func]),
			]),
			element("div", { className: "muted" }, hint),
		);
	}

	/**
	 * Shows all, or where that needs less than the least zoom, what is around the centre.
	 * @param {number} least @returns {Camera}
	 */
	fit(least, room = this.size) {
		const { left = 0, top = 0, width = 1, height = 1 } = this.scene?.graph ?? {};
		const zoom = Math.max(Math.min(room.width / width, room.height / height, 1), least);
		/** @param {number} start @param {number} length @param {number} seen */
		const middle = (start, length, seen) =>
			length <= seen
				? start + length / 2
				: Math.min(Math.max(0, start + seen / 2), start + length - seen / 2);
		return {
			x: middle(left, width, room.width / zoom),
			y: middle(top, height, room.height / zoom),
			zoom,
		};
	}

	/**
	 * The URL gets the camera once that rests.
	 * @param {Camera} camera
	 */
	look(camera) {
		this.camera = camera;
		this.page.tip(null);
		this.draw();
		clearTimeout(this.timer);
		this.timer = window.setTimeout(() => {
			this.timer = 0;
			const place = [Math.round(camera.x), Math.round(camera.y), camera.zoom.toFixed(3)];
			this.page.set({ own: { camera: place.join("_") } }, true);
		}, SETTLE_MS);
	}

	/** @param {number} right @param {number} down */
	pan(right, down) {
		const { x, y, zoom } = this.camera;
		this.look({ x: x + right / zoom, y: y + down / zoom, zoom });
	}

	/** @param {number} factor @param {{x: number, y: number}} [fixed] the point that stays */
	magnify(factor, fixed = this.camera) {
		const { x, y, zoom } = this.camera;
		const next = Math.min(Math.max(zoom * factor, ZOOM.least), ZOOM.most);
		this.look({
			x: fixed.x + ((x - fixed.x) * zoom) / next,
			y: fixed.y + ((y - fixed.y) * zoom) / next,
			zoom: next,
		});
	}

	/** @param {Tree} tree @param {number} centre @param {number} reach */
	show(tree, centre, reach) {
		const { scene } = this;
		if (scene?.tree !== tree || scene.centre !== centre || scene.reach !== reach) {
			this.scene = { tree, centre, reach, graph: layOutGraph(tree, centre, reach) };
			clearTimeout(this.timer);
			this.timer = 0;
		}
		const [x, y, zoom] = (this.page.state.own.camera ?? "").split("_").map(Number);
		const isKept = Number.isFinite(x + y) && zoom > 0 && zoom <= ZOOM.most;
		if (!this.timer) this.camera = isKept ? { x, y, zoom } : this.fit(ZOOM.readable);
		this.draw();
	}

	/**
	 * @param {HTMLCanvasElement} canvas
	 * @param {{width: number, height: number}} size
	 * @param {Camera} camera
	 */
	paint(canvas, { width, height }, { x, y, zoom }) {
		const context = prepareCanvas(canvas, width, height);
		const manner = { log: this.page.state.log, withText: canvas === this.canvas };
		context.translate(width / 2, height / 2);
		context.scale(zoom, zoom);
		context.translate(-x, -y);
		context.font = context.font.replace("11px", "12px");
		if (this.scene) paintGraph(context, this.scene.tree, this.scene.graph, manner);
		return context;
	}

	draw() {
		const { x, y, zoom } = this.camera;
		const [width, height] = [this.size.width / zoom, this.size.height / zoom];
		const all = this.fit(0, OVERVIEW);
		this.paint(this.canvas, this.size, this.camera);

		const context = this.paint(this.overview, OVERVIEW, all);
		context.strokeStyle = context.fillStyle = colour("--accent");
		context.lineWidth = 1.5 / all.zoom;
		context.strokeRect(x - width / 2, y - height / 2, width, height);
		context.globalAlpha = 0.1;
		context.fillRect(x - width / 2, y - height / 2, width, height);
	}

	/**
	 * The arrows pan while it has the focus.
	 * @param {KeyboardEvent} event
	 */
	key({ key, target }) {
		const steps = new Map([
			["ArrowLeft", [-1, 0]],
			["ArrowRight", [1, 0]],
			["ArrowUp", [0, -1]],
			["ArrowDown", [0, 1]],
		]);
		const step = target === this.root && steps.get(key);
		if (step) this.pan(step[0] * PAN_STEP, step[1] * PAN_STEP);
		return Boolean(step);
	}
}

module.exports = { CallGraph };
