// The field that names the function in focus, and offers others as one types.
"use strict";

const { element } = require("../dom.js");
const { formatShare } = require("../format.js");
const { focusOn } = require("./focus.js");
const { flatten, remembered } = require("./measure.js");

/** @typedef {import("../types.js").Tree} Tree */

const MOST_OFFERED = 40;

const ranked = remembered((/** @type {Tree} */ tree) => {
	const { present, own, total } = flatten(tree);
	return [...present].sort((a, b) => own[b] - own[a] || total[b] - total[a]);
});

/** @param {import("../types.js").Page} page */
function createPicker(page) {
	/** @type {Tree} */
	let tree;
	/** @type {number[]} */
	let offered = [];
	let cursor = 0;
	const list = element("div", {
		className: "offers",
		hidden: true,
		attributes: { role: "listbox" },
	});
	const input = element("input", {
		placeholder: "Go to function",
		spellcheck: false,
		attributes: { role: "combobox", "aria-label": "Go to function" },
	});

	/** @param {number | undefined} func */
	function choose(func) {
		input.blur();
		if (func) page.set(focusOn(tree, func));
	}

	function draw() {
		const { own } = flatten(tree);
		const options = offered.map((func, i) =>
			element(
				"div",
				{
					onmousedown: () => choose(func),
					attributes: { role: "option", "aria-selected": String(i === cursor) },
				},
				element("span", { className: "share" }, formatShare(own[func], tree.total[0])),
				element("span", { className: "name" }, tree.functions[func].name),
			),
		);
		list.hidden = false;
		list.replaceChildren(
			...(options.length ? options : ["No function of the selection matches."]),
		);
		options[cursor]?.scrollIntoView({ block: "nearest" });
	}

	function offer() {
		const text = input.value.toLowerCase();
		offered = ranked(tree).filter((func) =>
			tree.functions[func].name.toLowerCase().includes(text),
		);
		offered = offered.slice(0, MOST_OFFERED);
		cursor = 0;
		draw();
	}

	input.onfocus = input.oninput = offer;
	input.onblur = () => {
		list.hidden = true;
		input.value = "";
	};
	input.onkeydown = (event) => {
		const step = Number(event.key === "ArrowDown") - Number(event.key === "ArrowUp");
		if (event.key === "Enter") choose(offered[cursor]);
		if (!step) return;
		event.preventDefault();
		cursor = Math.min(Math.max(cursor + step, 0), offered.length - 1);
		draw();
	};
	return {
		root: element("span", { className: "picker" }, input, list),
		/** @param {Tree} current */
		update(current) {
			tree = current;
		},
		/** @param {KeyboardEvent} event */
		key({ key }) {
			if (key === "/") input.focus();
			return key === "/";
		},
	};
}

module.exports = { createPicker };
