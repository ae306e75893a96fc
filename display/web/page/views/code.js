// The source or the instructions of the function in focus, opened at its hottest row.
"use strict";

const { element } = require("../dom.js");
const { formatShare } = require("../format.js");
const { parametersOf } = require("../selection.js");
const { EXCLUSIVE, INCLUSIVE, lengthOf, weightColumn, scaleOf } = require("./columns.js");
const { createChoice, toolbar, keysOf, requireSamples } = require("./controls.js");
const { createFocusBar, requireFocus } = require("./focus.js");
const { fetchListing, weighRows, rankRows } = require("./listing.js");
const { remembered } = require("./measure.js");
const { createPicker } = require("./picker.js");
const { weighersOf } = require("./stack-sets.js");
const { highlight } = require("./syntax.js");
const { Table } = require("./table.js");

/** @typedef {import("../types.js").Page} Page */
/** @typedef {import("../types.js").Tree} Tree */
/** @typedef {import("./listing.js").Listing} Listing */
/** @typedef {import("./listing.js").WeighedRow} Row */

const MOST_TICKS = 200;
const WIDEST_TEXT = 400;

/** @param {Row} row @param {string} file */
function textOf({ kind, text, remark }, file) {
	if (kind === "function") return [`▸ ${text}`];
	if (kind === "note") return [text];
	if (kind === "source")
		return [
			element("span", { className: "muted" }, remark && `${remark}: `),
			...highlight(remark ? text.trimStart() : text, remark || file),
		];
	const [operation] = text.split(" ", 1);
	return [
		element("span", { className: "keyword" }, operation),
		text.slice(operation.length),
		element("span", { className: "muted" }, remark),
	];
}

/**
 * @param {Page} page
 * @param {Tree} tree
 * @param {Listing} listing
 * @param {Row[]} rows
 * @param {number} cursor
 * @returns {import("./table.js").Column<Row>[]}
 */
function columnsOf(page, tree, listing, rows, cursor) {
	const part = rows
		.slice(0, cursor + 1)
		.reverse()
		.find(({ kind }) => kind === "function");
	/** @param {(row: Row) => number} value */
	const most = (value) => rows.reduce((largest, row) => Math.max(largest, value(row) || 0), 0);
	const scale = {
		...scaleOf(page, tree),
		longest: most(({ total, before }) => Math.max(total, before)),
	};
	const baseline = {
		key: "before",
		title: "Baseline",
		help: `Inclusive, in ${page.about.sides[0]}`,
	};
	const addressWidth = most(({ address }) => address.length);
	const textWidth = Math.min(
		most(({ text, remark }) => text.length + remark.length) + 6,
		WIDEST_TEXT,
	);
	/** @type {import("./table.js").Column<Row>[]} */
	const addresses = [
		{
			key: "address",
			title: "Address",
			width: `${Math.max(addressWidth, 7) + 4}ch`,
			numeric: true,
			fill: (row) => [row.address],
		},
	];
	return [
		weightColumn(EXCLUSIVE, scale, ({ own }) => own || NaN),
		weightColumn(INCLUSIVE, scale, ({ total }) => total || NaN),
		...(tree.sides.length > 1
			? [
					weightColumn(
						baseline,
						{ ...scale, whole: tree.sides[0].total[0] },
						(/** @type {Row} */ row) => row.before || NaN,
					),
				]
			: []),
		{
			key: "line",
			title: "Line",
			width: "8ch",
			numeric: true,
			fill: ({ line }) => [line ? String(line) : ""],
		},
		...(addressWidth ? addresses : []),
		{
			key: "text",
			title: addressWidth ? (part?.text ?? listing.object) : listing.file,
			help: listing.object,
			width: `minmax(${textWidth * 7.3}px, 1fr)`,
			fill: (row) => [element("code", {}, ...textOf(row, listing.file))],
		},
	];
}

class CodePane {
	/** @param {HTMLElement} root @param {Page} page */
	constructor(root, page) {
		this.page = page;
		this.picker = createPicker(page);
		this.kind = createChoice(
			page,
			"code",
			"",
			[
				["source", "Source"],
				["asm", "Assembly"],
			],
			{ row: "" },
		);
		this.bar = createFocusBar(page, "");
		this.weighers = remembered(weighersOf);
		/** @type {{key: string, scope: string, listing: Promise<Listing>} | null} */
		this.asked = null;
		/** @type {number[]} */
		this.ranked = [];
		/** @type {Table<Row>} */
		this.table = new Table("Code", {
			pick: () => this.goTo(this.table.cursor),
			decorate({ kind, isHot, isSubject, line: number }, line) {
				line.classList.add(kind);
				line.classList.toggle("hot", isHot);
				line.classList.toggle("foreign", !isSubject && number > 0);
			},
		});
		this.ticks = element("div", {
			className: "ticks",
			title: "Where the weight is in this listing",
		});
		this.body = element("div", { className: "code" }, this.table.root, this.ticks);
		this.problems = element("div", { className: "problems" });
		this.notice = element("p", { className: "notice" });
		this.rank = element("span", { className: "muted" });
		this.steps = [
			element("button", { onclick: () => this.step(-1), title: "Key: N" }, "Hotter"),
			element("button", { onclick: () => this.step(1), title: "Key: n" }, "Next hottest"),
		];
		const stepping = element("span", { className: "choice" }, ...this.steps);
		root.append(
			toolbar(this.kind.root, this.picker.root, stepping, this.rank),
			this.problems,
			this.notice,
			this.body,
			this.bar.root,
		);
		const keys = new Map([
			["n", () => this.step(1)],
			["N", () => this.step(-1)],
		]);
		this.key = keysOf(this.table, this.picker, this.bar.keys, keys);
	}

	/** @param {number} index */
	goTo(index) {
		this.page.set({ own: { row: String(index + 1) } }, true);
	}

	/** @param {number} by */
	step(by) {
		const at = this.ranked.indexOf(this.table.cursor);
		const next = this.ranked[at < 0 ? 0 : at + by];
		if (next !== undefined) this.goTo(next);
	}

	/** @param {Row[]} rows @param {Tree} tree */
	drawTicks(rows, tree) {
		const heavy = [...rows.keys()]
			.filter((i) => rows[i].total)
			.sort((a, b) => rows[b].total - rows[a].total);
		const ticks = heavy.slice(0, MOST_TICKS).map((i) =>
			element("div", {
				className: rows[i].isSubject ? "" : "foreign",
				title: `Line ${rows[i].line}: ${formatShare(rows[i].total, tree.total[0])}`,
				onclick: () => this.goTo(i),
				style: {
					top: `${(99 * i) / rows.length}%`,
					width: `${30 + 70 * lengthOf(rows[i].total, rows[heavy[0]].total, this.page.state.log)}%`,
				},
			}),
		);
		this.ticks.replaceChildren(...ticks.reverse());
	}

	/** @param {Tree} tree @param {Listing} listing @param {Row[]} rows @param {boolean} isNew */
	show(tree, listing, rows, isNew) {
		const { table } = this;
		const before = table.cursor;
		const { row, line } = this.page.state.own;
		const wanted = row
			? Number(row) - 1
			: rows.findIndex((each) => line && each.isSubject && each.line === Number(line));

		this.ranked = rankRows(rows);
		const cursor = rows[wanted]
			? wanted
			: (this.ranked[0] ?? rows.findIndex((row) => row.isSubject));
		table.show(columnsOf(this.page, tree, listing, rows, cursor), rows);
		table.mark(cursor);
		if (isNew || table.cursor !== before) table.reveal(isNew);
		this.drawTicks(rows, tree);

		const rank = this.ranked.indexOf(table.cursor);
		this.steps[0].disabled = rank <= 0;
		this.steps[1].disabled = rank === this.ranked.length - 1;
		this.rank.textContent = !this.ranked.length
			? "The selection has no weight in this function"
			: `${rank < 0 ? "" : `${rank + 1} of `}${this.ranked.length} with weight`;
	}

	/** @param {import("../types.js").State} state @param {Tree} tree */
	async update(state, tree) {
		requireSamples(this.page, tree);
		const func = requireFocus(this.page, tree);
		const kind = this.kind.update();
		const key = [func, kind, state.mode, state.mine].join();
		const isNew = this.asked?.key !== key;
		const scope = JSON.stringify({ ...parametersOf(tree.scope, this.page.about), metric: "" });
		const { name, object } = tree.functions[func];

		this.picker.update(tree);
		this.bar.update(tree, func);
		this.body.classList.toggle("asm", kind === "asm");
		try {
			if (!object) throw new Error(`${name} is not a real function, so it has no code.`);
			if (isNew || this.asked?.scope !== scope)
				this.asked = { key, scope, listing: fetchListing(this.page, tree, func, kind) };
			const listing = await this.asked.listing;
			this.tell("", listing.problems);
			this.show(tree, listing, weighRows(listing, this.weighers(tree)), isNew);
		} catch (error) {
			if (error instanceof TypeError) throw error;
			this.asked = null;
			this.tell(/** @type {Error} */ (error).message, []);
		}
	}

	/**
	 * The toolbar stays, since the other kind of listing may exist.
	 * @param {string} failure @param {string[]} problems
	 */
	tell(failure, problems) {
		this.notice.textContent = failure.replace(/^no /, "No ");
		this.notice.hidden = !failure;
		this.body.hidden = Boolean(failure);
		this.problems.replaceChildren(
			...problems.map((text) => element("div", { title: text }, text)),
		);
		if (!failure) return;
		this.rank.textContent = "";
		for (const button of this.steps) button.disabled = true;
	}
}

/** @type {import("../types.js").View} */
const view = {
	id: "source",
	title: "Source",
	keys: [
		["n, N", "Go to the next hottest row, and back"],
		["s, a", "Show the source, the assembly"],
		["g", "Show the callers and callees"],
		["/", "Go to a function"],
	],
	command: ({ focus, own }) =>
		focus
			? [own.code === "asm" ? "-disasm" : "-source", focus]
			: [own.code === "asm" ? "-pcs" : "-lines"],
	create: (root, page) => new CodePane(root, page),
};

module.exports = { view };
