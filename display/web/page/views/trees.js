// The top-down and the bottom-up tree, as tables whose rows open and close.
"use strict";

const { element } = require("../dom.js");
const { topDown, bottomUp } = require("./branch.js");
const columnsOf = require("./columns.js");
const { createSearch, toolbar, keysOf, requireSamples } = require("./controls.js");
const { FOCUS_KEYS, focusOn, openCode, createFocusBar } = require("./focus.js");
const { Outline } = require("./outline.js");
const { Table } = require("./table.js");

/** @typedef {import("../types.js").Page} Page */
/** @typedef {import("../types.js").Tree} Tree */
/** @typedef {import("./branch.js").Branch} Branch */

const INDENT = 14;

class TreePane {
	/** @param {HTMLElement} root @param {Page} page @param {boolean} inverted */
	constructor(root, page, inverted) {
		this.page = page;
		this.inverted = inverted;
		this.pathKey = inverted ? "up" : "down";
		this.search = createSearch(page);
		this.bar = createFocusBar(
			page,
			"Open rows with → and close them with ←. Double-click a row for its source.",
		);
		/** @type {Table<Branch>} */
		this.table = new Table(inverted ? "Bottom-up tree" : "Top-down tree", {
			pick: (branch) => this.pick(branch),
			open: ({ tree, func }) => openCode(page, tree, func),
			decorate: (branch, line) => line.setAttribute("aria-level", String(branch.depth + 1)),
		});
		/** @type {Outline | null} */
		this.outline = null;
		/** @type {Branch | null} */
		this.cursor = null;
		this.find = "";
		/** The levels whose indentation is left out, so that deep rows stay in sight. */
		this.shift = 0;
		this.table.root.addEventListener("scroll", () => this.indent());

		/** @type {[string, string, (outline: Outline, at: Branch) => void][]} */
		const actions = [
			["h", "Open hot path", (outline, at) => this.pick(outline.openHotPath(at))],
			["*", "Open all below", (outline, at) => outline.openAll(at)],
			["-", "Close all", (outline) => this.closeAll(outline)],
			["ArrowRight", "", (outline, at) => this.descend(outline, at)],
			["ArrowLeft", "", (outline, at) => this.ascend(outline, at)],
		];
		const keys = new Map(actions.map(([key, , action]) => [key, () => this.act(action)]));
		const buttons = actions
			.filter(([, title]) => title)
			.map(([key, title]) =>
				element("button", { onclick: keys.get(key), title: `Key: ${key}` }, title),
			);
		const meaning = inverted
			? "Under each function, its callers"
			: "Under each function, what it calls";
		root.append(
			toolbar(
				this.search.root,
				...buttons,
				element("span", { className: "muted end" }, meaning),
			),
			this.table.root,
			this.bar.root,
		);
		this.key = keysOf(this.table, this.search, this.bar.keys, keys);
	}

	/** @param {Branch} branch */
	pick(branch) {
		this.page.set(focusOn(branch.tree, branch.func, { [this.pathKey]: branch.path }), true);
	}

	/** @param {(outline: Outline, at: Branch) => void} action */
	act(action) {
		if (!this.outline) return;
		action(this.outline, this.cursor ?? this.outline.root);
		this.list(this.outline);
	}

	/** @param {Outline} outline */
	closeAll(outline) {
		outline.opened = new Set([outline.root]);
		this.pick(outline.root);
	}

	/** @param {Outline} outline @param {Branch} at */
	descend({ opened }, at) {
		if (opened.has(at) && at.hasChildren) this.table.move(this.table.cursor + 1);
		else opened.add(at);
	}

	/** @param {Outline} outline @param {Branch} at */
	ascend({ opened }, at) {
		if (at.parent && !(opened.delete(at) && at.hasChildren)) this.pick(at.parent);
	}

	/** @param {Branch} branch @param {Outline} outline */
	toggle(branch, outline) {
		if (!outline.opened.delete(branch)) outline.opened.add(branch);
		this.pick(branch);
		this.list(outline);
	}

	/** Keeps the deepest row in sight within the left half of the column. */
	indent() {
		const { rows, lines, root } = this.table;
		const depths = Array.from(lines.keys(), (index) => rows[index].depth);
		const room = Math.floor((0.36 * root.clientWidth) / INDENT);
		const cursor = lines.has(this.table.cursor) ? rows[this.table.cursor].depth : Infinity;
		this.shift = Math.max(Math.min(Math.max(...depths) - room, cursor - 2), 0);
		root.style.setProperty("--shift", String(this.shift));
	}

	/** @param {Branch} branch @param {Outline} outline @param {HTMLElement} cell */
	fillName(branch, outline, cell) {
		const isOpen = outline.opened.has(branch);
		const twisty = element("button", {
			className: "twisty",
			tabIndex: -1,
			disabled: !branch.hasChildren,
			onclick: () => this.toggle(branch, outline),
			attributes: {
				"aria-expanded": String(isOpen),
				"aria-label": isOpen ? "Close" : "Open",
			},
		});
		cell.classList.add("indented");
		cell.classList.toggle("match", Boolean(outline.matches?.[branch.func]));
		cell.style.setProperty("--depth", String(branch.depth));
		return [twisty, ...columnsOf.nameOf(this.page, branch.tree, branch.func)];
	}

	/** @param {Outline} outline */
	list(outline) {
		const { tree } = outline.root;
		const scale = columnsOf.scaleOf(this.page, tree);
		const { EXCLUSIVE, INCLUSIVE, weightColumn } = columnsOf;
		const attributed = {
			key: "total",
			title: "Attributed",
			help: "Of the stacks that end in this chain of calls",
		};
		/** @type {import("./table.js").Column<Branch>[]} */
		const columns = [
			weightColumn(this.inverted ? attributed : INCLUSIVE, scale, ({ total }) => total),
			{
				...columnsOf.nameColumn(this.page, tree, ({ func }) => func),
				fill: (branch, cell) => this.fillName(branch, outline, cell),
			},
			columnsOf.moduleColumn(tree, ({ func }) => func),
		];
		if (!this.inverted)
			columns.splice(
				1,
				0,
				weightColumn(EXCLUSIVE, scale, ({ nodes }) => tree.own[nodes[0]]),
			);
		this.table.show(columns, outline.rows());
		this.table.mark(this.cursor ? this.table.rows.indexOf(this.cursor) : -1);
		this.indent();
	}

	/** @param {import("../types.js").State} state @param {Tree} tree */
	update({ own }, tree) {
		requireSamples(this.page, tree);
		const root = this.inverted ? bottomUp(tree) : topDown(tree);
		const matches = this.search.update(tree);
		const { find = "" } = own;
		let { outline } = this;

		if (outline?.root !== root || find !== this.find) {
			const fresh = new Outline(root, matches);
			if (outline && find === this.find) fresh.imitate(outline);
			this.outline = outline = fresh;
			this.find = find;
			this.cursor = null;
		}
		const cursor = root.follow(own[this.pathKey] ?? "");
		const hasMoved = cursor !== this.cursor;
		for (let at = cursor.parent; hasMoved && at; at = at.parent) outline.opened.add(at);
		this.cursor = cursor;
		this.bar.update(tree, cursor.func);
		this.list(outline);
		if (hasMoved) this.table.reveal();
		this.indent();
	}
}

/**
 * @param {string} id
 * @param {string} title
 * @param {string} report
 * @returns {import("../types.js").View}
 */
function describe(id, title, report) {
	return {
		id,
		title,
		keys: [
			["↑ ↓ → ←", "Move, open and close"],
			["h, *, -", "Open the hot path, open all below, close all"],
			["/", "Find"],
			...FOCUS_KEYS,
		],
		command: () => [report],
		create: (root, page) => new TreePane(root, page, id === "bottomup"),
	};
}

module.exports = {
	topDownView: describe("topdown", "Top-down", "-calltree"),
	bottomUpView: describe("bottomup", "Bottom-up", "-bottomup"),
};
