// How the last side differs from the baseline: as a table, and as a differential flame graph.
"use strict";

const { element } = require("../dom.js");
const { formatAmount, formatShare } = require("../format.js");
const { parametersOf } = require("../selection.js");
const { keepBaseline, baselineOf, differencesOf } = require("./baseline.js");
const { topDown, bottomUp } = require("./branch.js");
const { changeColumns, describeChange } = require("./changes.js");
const {
	createChoice,
	createSearch,
	toolbar,
	keysOf,
	requireSamples,
	perSelection,
} = require("./controls.js");
const { createInversion } = require("./flame.js");
const { FLAME_KEYS, Flames } = require("./flames.js");
const { FOCUS_KEYS, focused, createFocusBar } = require("./focus.js");
const { createFunctionTable } = require("./functions.js");
const { byChange } = require("./palette.js");

/** @typedef {import("../types.js").Page} Page */
/** @typedef {import("../types.js").State} State */
/** @typedef {import("../types.js").Tree} Tree */

const HOW_TO = `Nothing is being compared.

To compare two parts of this run, select the first, press "Keep as baseline", and then select the second.

To compare two runs:  mx display html -compare on -o FILE OLD.er NEW.er`;

/**
 * The functions whose change is more than chance; null where that is not known.
 * @param {Page} page @returns {Promise<{own: number[], total: number[]} | null>}
 */
async function askMarks({ about, source, state }) {
	const { mode, mine } = parametersOf(state, about);
	if (about.sides.length === 1 || (!source.served && (state.time || state.threads))) return null;
	const { metrics } = await source.ask("significance", { mode, mine }, state);
	return metrics[about.metrics.findIndex(({ name }) => name === state.metric)];
}

/** @param {State} selection @param {import("../types.js").About} about */
function nameSelection(selection, about) {
	const { time, threads, filter } = parametersOf(selection, about);
	return [time, threads && `threads ${threads}`, filter].filter(Boolean).join(", ") || "all";
}

class ComparePane {
	/** @param {HTMLElement} root @param {Page} page */
	constructor(root, page) {
		this.page = page;
		this.flames = new Flames(page, "d");
		this.list = createFunctionTable(page, "order", "delta");
		this.search = createSearch(page);
		this.form = createChoice(page, "form", "", [
			["table", "Table"],
			["flame", "Flame graph"],
		]);
		this.flavour = createChoice(page, "flavour", "", [
			["own", "Exclusive"],
			["total", "Inclusive"],
		]);
		this.inversion = createInversion(page, this.flames, "dfrom");
		this.basis = createChoice(page, "by", "Colour by", [
			["weight", "Amount"],
			["share", "Share"],
		]);
		this.bar = createFocusBar(page, "Double-click a function for its source.");
		this.sides = element("span", { className: "sides" });
		this.note = element("span", { className: "muted end" });
		this.notice = element("p", { className: "notice" }, HOW_TO);
		this.keep = element(
			"button",
			{ onclick: () => page.set({ own: keepBaseline(page.state) }), title: "Key: b" },
			"Keep as baseline",
		);
		this.drop = element(
			"button",
			{ onclick: () => page.set({ own: keepBaseline(null) }) },
			"Drop",
		);
		this.tools = toolbar(
			this.form.root,
			this.flavour.root,
			this.inversion.root,
			this.basis.root,
			this.flames.reset,
			this.search.root,
			this.flames.legend,
		);
		this.marksOf = perSelection(page, askMarks);
		/** @type {{key: string, tree: Promise<Tree>} | null} */
		this.both = null;
		root.append(
			toolbar(this.sides, this.keep, this.drop, this.note),
			this.tools,
			this.notice,
			this.list.table.root,
			this.flames.root,
			this.bar.root,
		);

		const keys = new Map([
			["b", () => this.keep.hidden || this.keep.click()],
			["v", this.form.next],
			["i", () => (this.flames.root.hidden ? this.flavour : this.inversion).next()],
		]);
		const shown = {
			key: (/** @type {KeyboardEvent} */ event) =>
				(this.flames.root.hidden ? this.list.table : this.flames).key(event),
		};
		this.key = keysOf(shown, this.search, this.bar.keys, keys);
	}

	/** @param {State} baseline @param {State} state */
	treeOfBoth(baseline, state) {
		const { about, source } = this.page;
		const key = JSON.stringify([baseline, state].map((each) => parametersOf(each, about)));
		if (this.both?.key !== key) this.both = { key, tree: source.tree(state, baseline) };
		return this.both.tree;
	}

	/** @param {string} form "table", "flame", or "" for the notice */
	arrange(form) {
		const { flames } = this;
		for (const part of [this.tools, this.bar.root, this.sides, this.note]) part.hidden = !form;
		for (const part of [this.list.table.root, this.flavour.root])
			part.hidden = form !== "table";
		for (const part of [
			flames.root,
			flames.legend,
			flames.reset,
			this.inversion.root,
			this.basis.root,
		])
			part.hidden = form !== "flame";
		this.notice.hidden = Boolean(form);
	}

	/** @param {State} state @param {Tree} tree @param {Uint8Array | null} matches */
	async showTable(state, tree, matches) {
		const flavour = this.flavour.update() === "own" ? "own" : "total";
		const marks = await this.marksOf(state, tree);
		this.note.textContent = marks
			? "* More than chance and the machine's noise explain"
			: "The command below also marks what is more than chance";
		this.bar.update(tree, focused(this.page.state, tree));
		this.list.update(
			tree,
			changeColumns(this.page, tree, flavour, new Set(marks?.[flavour])),
			matches,
			flavour,
		);
	}

	/** @param {Tree} tree @param {Uint8Array | null} matches */
	showFlames(tree, matches) {
		const factor =
			this.basis.update() === "share" ? tree.total[0] / tree.sides[0].total[0] || 1 : 1;
		const func = this.flames.show({
			root: this.inversion.update() === "up" ? bottomUp(tree) : topDown(tree),
			palette: byChange(factor),
			matches,
			weigh: ({ totals, total }) => totals[0] + total,
			describe: describeChange,
		});
		this.note.textContent =
			"A frame is as wide as both sides together, so what vanished shows too";
		this.bar.update(tree, func);
	}

	/** @param {State} state @param {Tree} selected */
	async update(state, selected) {
		const { about } = this.page;
		const baseline = baselineOf(state, about);
		const names = baseline
			? [baseline, state].map((each) => nameSelection(each, about))
			: about.sides;
		const form = names.length > 1 ? this.form.update() : "";

		this.keep.hidden = about.sides.length > 1;
		this.drop.hidden = !baseline;
		this.arrange(form);
		if (!about.has.samples) requireSamples(this.page, selected);
		if (!form) return;

		const tree = baseline ? await this.treeOfBoth(baseline, state) : selected;
		const [before, after] = [tree.sides[0].total[0], tree.total[0]];
		/** @param {string} role @param {string} name @param {number} weight */
		const side = (role, name, weight) => [
			`${role} `,
			element("strong", {}, name),
			` ${formatAmount(weight, tree.metric)}`,
		];
		this.sides.replaceChildren(
			...side("Baseline", names[0], before),
			...side(" → compared", names[names.length - 1], after),
			before ? ` (${after < before ? "" : "+"}${formatShare(after - before, before)})` : "",
		);
		requireSamples(this.page, tree);
		if (form === "table") await this.showTable(state, tree, this.search.update(tree));
		else this.showFlames(tree, this.search.update(tree));
	}
}

/** @type {import("../types.js").View} */
const view = {
	id: "compare",
	title: "Compare",
	keys: [
		["b", "Keep the selection as the baseline"],
		["v", "Table or flame graph"],
		...FLAME_KEYS,
		...FOCUS_KEYS,
	],
	command(state, about) {
		const baseline = baselineOf(state, about);
		const words = baseline
			? differencesOf(baseline, state, about).flatMap((command) => ["-baseline", command])
			: [];
		const report =
			state.own.form !== "flame"
				? "-functions"
				: state.own.dfrom === "up"
					? "-bottomup"
					: "-calltree";
		return [
			...words,
			...(words.length || about.sides.length > 1 ? ["-compare", "delta"] : []),
			report,
		];
	},
	create: (root, page) => new ComparePane(root, page),
};

module.exports = { view };
