// The function that the views are about, and the ways from one view of it to another.
"use strict";

const { element } = require("../dom.js");
const { formatAmount, formatShare } = require("../format.js");
const { flatten, rankByOwn } = require("./measure.js");

/** @typedef {import("../types.js").Page} Page */
/** @typedef {import("../types.js").State} State */
/** @typedef {import("../types.js").Tree} Tree */

/** @type {[string, string][]} */
const FOCUS_KEYS = [
	["s, a", "Show the function's source, its assembly"],
	["g", "Show its callers and callees"],
];

/** @param {Tree} tree @param {string} name */
function functionsCalled({ functions }, name) {
	const found = [];
	for (let func = 0; func < functions.length; func++)
		if (functions[func]?.name === name) found.push(func);
	return found;
}

/**
 * The function in focus, or -1. Several may share its name.
 * @param {State} state @param {Tree} tree
 */
function focused(state, tree) {
	const all = state.focus ? functionsCalled(tree, state.focus) : [];
	const { total } = flatten(tree);
	return all[Number(state.own.nth) - 1] ?? all.find((func) => total[func]) ?? all[0] ?? -1;
}

/**
 * The same for a view that needs one. Failing that, it focuses on the hottest real function.
 * @param {Page} page @param {Tree} tree
 */
function requireFocus(page, tree) {
	const func = focused(page.state, tree);
	if (func > 0) return func;
	const ranked = rankByOwn(tree);
	const hottest = ranked.find((each) => tree.functions[each].object) ?? ranked[0] ?? tree.func[1];
	page.set(focusOn(tree, hottest), true);
	return hottest;
}

/**
 * The changes of state that put a function in focus.
 * @param {Tree} tree
 * @param {number} func
 * @param {Record<string, string>} [own] further changes
 */
function focusOn(tree, func, own = {}) {
	const { name } = tree.functions[func];
	const all = functionsCalled(tree, name);
	const nth = all.length > 1 ? String(all.indexOf(func) + 1) : "";
	return { focus: name, own: { line: "", ...own, nth, row: "", camera: "" } };
}

/**
 * @param {Page} page
 * @param {Tree} tree
 * @param {number} func
 * @param {string} [code] "asm", or source
 * @param {number | null} [line] at which it opens, or else at its hottest
 */
function openCode(page, tree, func, code = "", line = null) {
	page.tip(null);
	if (func > 0)
		page.set({ ...focusOn(tree, func, { code, line: String(line ?? "") }), view: "source" });
}

/**
 * The bar under a view, which names the function in focus.
 * @param {Page} page @param {string} hint
 */
function createFocusBar(page, hint) {
	const root = element("div", { className: "focus-bar" });
	/** @type {Map<string, () => void>} */
	const keys = new Map();
	return {
		root,
		keys,
		/** @param {Tree} tree @param {number} func */
		update(tree, func) {
			keys.clear();
			if (func <= 0)
				return root.replaceChildren(element("span", { className: "muted" }, hint));
			const { name, object } = tree.functions[func];
			const { own, total } = flatten(tree);
			/** @param {string} title @param {number} weight */
			const amount = (title, weight) =>
				element(
					"span",
					{},
					element("span", { className: "muted" }, `${title} `),
					`${formatAmount(weight, tree.metric)} (${formatShare(weight, tree.total[0])})`,
				);
			/** @param {string} key @param {string} title @param {() => void} onclick */
			const way = (key, title, onclick) => {
				keys.set(key, onclick);
				return element("button", { onclick, title: `Key: ${key}` }, title);
			};
			root.replaceChildren(
				element("strong", { title: name }, name),
				element("span", { className: "muted module" }, object),
				amount("Exclusive", own[func] ?? 0),
				amount("Inclusive", total[func] ?? 0),
				element(
					"span",
					{ className: "ways" },
					way("s", "Source", () => openCode(page, tree, func)),
					way("a", "Assembly", () => openCode(page, tree, func, "asm")),
					way("g", "Callers", () =>
						page.set({ ...focusOn(tree, func), view: "callers" }),
					),
				),
			);
		},
	};
}

module.exports = { FOCUS_KEYS, focused, requireFocus, focusOn, openCode, createFocusBar };
