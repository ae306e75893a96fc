// The controls of the views' toolbars. Each shows and sets one key of the state's `own`.
"use strict";

const { element } = require("../dom.js");
const { formatAmount, formatShare } = require("../format.js");
const { weighMatches } = require("./measure.js");

/** @typedef {import("../types.js").Page} Page */
/** @typedef {import("../types.js").Tree} Tree */

/**
 * A row of buttons, of which one is pressed. The first is the default.
 * @param {Page} page
 * @param {string} key
 * @param {string} label
 * @param {[string, string][]} options the value and the title of each
 * @param {Record<string, string>} [resets] what a change does to other keys
 */
function createChoice(page, key, label, options, resets = {}) {
	/** @param {string} value */
	const choose = (value) =>
		page.set({ own: { ...resets, [key]: value === options[0][0] ? "" : value } });
	const buttons = options.map(([value, title]) =>
		element("button", { onclick: () => choose(value) }, title),
	);
	const index = () =>
		Math.max(
			options.findIndex(([value]) => value === page.state.own[key]),
			0,
		);
	return {
		root: element(
			"span",
			{ className: "choice", attributes: { role: "group", "aria-label": label || key } },
			...(label ? [element("span", { className: "muted" }, label)] : []),
			...buttons,
		),
		/** Shows the value, and returns it. */
		update() {
			buttons.forEach((button, i) =>
				button.setAttribute("aria-pressed", String(i === index())),
			);
			return options[index()][0];
		},
		next: () => choose(options[(index() + 1) % options.length][0]),
	};
}

/**
 * Finds the text as it is, in any letter case; or between slashes, an expression.
 * @param {string} text @returns {(name: string) => boolean}
 */
function matcherOf(text) {
	const [, pattern] = /^\/(.+)\/$/.exec(text) ?? [];
	const lower = text.toLowerCase();
	if (!pattern) return (name) => name.toLowerCase().includes(lower);
	const expression = new RegExp(pattern);
	return (name) => expression.test(name);
}

/**
 * The field that finds functions. All views share its text.
 * @param {Page} page
 */
function createSearch(page) {
	/** @type {HTMLInputElement} */
	const input = element("input", {
		type: "search",
		className: "find",
		placeholder: "Find function or /regex/",
		spellcheck: false,
		attributes: { "aria-label": "Find function" },
		oninput: () => page.set({ own: { find: input.value } }, true),
		onkeydown: ({ key }) => void (key === "Enter" && input.blur()),
	});
	const outcome = element("span", { className: "muted found", attributes: { role: "status" } });
	return {
		root: element("span", { className: "search" }, input, outcome),
		/**
		 * Marks the functions that match; null without a search.
		 * @param {Tree} tree
		 */
		update(tree) {
			const text = page.state.own.find ?? "";
			if (document.activeElement !== input) input.value = text;
			outcome.textContent = "";
			if (!text) return null;
			try {
				const test = matcherOf(text);
				const matches = Uint8Array.from(
					tree.functions,
					(each, i) => +Boolean(i && each && test(each.name)),
				);
				const weight = weighMatches(tree, matches);
				outcome.textContent = weight
					? `In stacks with ${formatAmount(weight, tree.metric)}, ${formatShare(weight, tree.total[0])}`
					: "No match";
				return matches;
			} catch (error) {
				outcome.textContent = /** @type {Error} */ (error).message;
				return null;
			}
		},
		/** @param {KeyboardEvent} event */
		key(event) {
			if (event.key === "/") input.select();
			if (event.key === "/") input.focus();
			return event.key === "/";
		},
	};
}

/**
 * Asks once for each selection, under the state that its tree belongs to, which may have passed.
 * @template V
 * @param {Page} page
 * @param {(page: Page) => V} ask
 * @returns {(state: import("../types.js").State, tree: Tree) => V}
 */
function perSelection(page, ask) {
	const answers = new WeakMap();
	return (state, tree) => {
		if (!answers.has(tree)) answers.set(tree, ask({ ...page, state }));
		return answers.get(tree);
	};
}

/** @param {(Node | string)[]} children */
function toolbar(...children) {
	return element("div", { className: "toolbar" }, ...children);
}

/**
 * A pane's `key`, which asks each handler in turn. Enter belongs to a button that has the focus.
 * @param {({key: (event: KeyboardEvent) => boolean} | Map<string, () => unknown>)[]} handlers
 * @returns {(event: KeyboardEvent) => boolean}
 */
function keysOf(...handlers) {
	return (event) =>
		!(event.ctrlKey || event.metaKey || event.altKey) &&
		!(event.key === "Enter" && event.target instanceof HTMLButtonElement) &&
		handlers.some((handler) => {
			if (!(handler instanceof Map)) return handler.key(event);
			handler.get(event.key)?.();
			return handler.has(event.key);
		});
}

/**
 * Throws the reason why a tree is empty, for the page to show.
 * @param {Page} page @param {Tree} tree
 */
function requireSamples({ about, state }, tree) {
	if (tree.count > 1) return;
	if (!about.has.samples)
		throw new Error(
			"This experiment has no samples of stacks.\n\nTo record some:  mx collect PROGRAM",
		);
	throw new Error(
		state.time || state.threads || state.filter
			? `The selection has no ${tree.metric.title}.\n\nSelect a longer time or more threads.`
			: `This experiment has no ${tree.metric.title}.\n\nChoose another metric, or record for longer.`,
	);
}

module.exports = { createChoice, createSearch, perSelection, toolbar, keysOf, requireSamples };
