// The tabs, the view under them, and the command that shows the same.
"use strict";

const { element } = require("./dom.js");
const { formatAmount } = require("./format.js");
const { commandOf, parametersOf } = require("./selection.js");

/** @typedef {import("./types.js").Page} Page */
/** @typedef {import("./types.js").Tree} Tree */
/** @typedef {import("./types.js").View} View */

/** @param {Page} page @param {View[]} views */
function createTabs(page, views) {
	const tabs = views.map(({ id, title }, i) =>
		element(
			"button",
			{
				title: i < 10 ? `Key ${(i + 1) % 10}` : "",
				onclick: () => page.set({ view: id }),
				attributes: { role: "tab" },
			},
			title,
		),
	);
	const update = () =>
		tabs.forEach((tab, i) => (tab.ariaSelected = String(views[i].id === page.state.view)));
	return { root: element("nav", { attributes: { role: "tablist" } }, ...tabs), update };
}

function createFooter() {
	const total = element("output", { id: "total" });
	const command = element("code", {
		id: "command",
		title: "The command that gives the same selection",
	});
	const button = element("button", { onclick: copy, title: "Copy the command (c)" }, "Copy");
	async function copy() {
		getSelection()?.selectAllChildren(command);
		try {
			await navigator.clipboard.writeText(command.textContent ?? "");
			button.textContent = "Copied";
		} catch {
			// Only secure pages may write there. The command is left selected.
			button.textContent = "Press Ctrl+C";
		}
	}
	/** @param {string} text */
	function showCommand(text) {
		if (text === command.textContent) return;
		command.textContent = text;
		button.textContent = "Copy";
	}
	/** @param {Tree | null} tree */
	function showTotal(tree) {
		const amounts = tree?.sides.map((side) => formatAmount(side.total[0], tree.metric));
		total.textContent = tree && `${tree.metric.title}: ${amounts?.join(" → ")}`;
	}
	const root = element("footer", { className: "toolbar" }, total, command, button);
	return { root, copy, showCommand, showTotal };
}

/** @param {Page} page @param {View[]} views @param {(error: Error | null) => void} showFault */
function createPanes(page, views, showFault) {
	const tabs = createTabs(page, views);
	const footer = createFooter();
	const notice = element("p", {
		className: "notice",
		hidden: true,
		attributes: { role: "status" },
	});
	const stage = element("main", {}, notice);
	/** @type {Map<View, {root: HTMLElement, pane: import("./types.js").Pane}>} */
	const made = new Map();
	/** @type {{key: string, tree: Promise<Tree>} | undefined} */
	let latest;
	const current = () => views.find(({ id }) => id === page.state.view);

	/** @param {import("./types.js").State} state */
	async function treeOf(state) {
		const key = JSON.stringify(parametersOf(state, page.about));
		if (latest?.key !== key) latest = { key, tree: page.source.tree(state) };
		try {
			const tree = await latest.tree;
			showFault(null);
			footer.showTotal(page.about.has.samples ? tree : null);
			return tree;
		} catch (error) {
			showFault(/** @type {Error} */ (error));
			footer.showTotal(null);
			throw error;
		}
	}

	/** @param {View | undefined} view */
	function reveal(view) {
		for (const [each, { root }] of made) root.hidden = each !== view;
		if (!view || made.has(view)) return view && made.get(view);
		const root = stage.appendChild(
			element("div", {
				className: "pane",
				attributes: { role: "tabpanel", "data-view": view.id },
			}),
		);
		return made.set(view, { root, pane: view.create(root, page) }).get(view);
	}

	async function update() {
		const { state, about } = page;
		const view = current();
		const started = performance.now();
		tabs.update();
		try {
			footer.showCommand(commandOf(state, about, view?.command(state, about) ?? []));
			const tree = await treeOf(state);
			notice.hidden = true;
			await reveal(view)?.pane.update(state, tree);
		} catch (error) {
			reveal(undefined);
			notice.hidden = false;
			notice.textContent = /** @type {Error} */ (error).message;
			// These are faults of the page, and not messages for the user.
			if (error instanceof TypeError || error instanceof RangeError) console.error(error);
		}
		performance.clearMeasures("view");
		performance.measure("view", { start: started });
	}

	/** @param {KeyboardEvent} event */
	function key(event) {
		const view = current();
		return Boolean(view && notice.hidden && made.get(view)?.pane.key?.(event));
	}

	return { parts: [tabs.root, stage, footer.root], stage, update, key, copy: footer.copy };
}

module.exports = { createPanes };
