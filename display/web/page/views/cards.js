// The parts of the views that are read like a report: cards, plain tables and meters.
"use strict";

const { element } = require("../dom.js");

/** @param {string} id @param {string} title @param {(Node | string)[]} content */
function card(id, title, ...content) {
	return element(
		"section",
		{ className: "card", attributes: { "data-card": id } },
		element("h2", {}, title),
		...content,
	);
}

/**
 * A bar in a track.
 * @param {number} length from 0 to 1
 * @param {string} [variable] its colour
 */
function meter(length, variable = "--native") {
	const bar = element("div", {
		style: { width: `${100 * length}%`, background: `var(${variable})` },
	});
	return element("div", { className: "meter" }, bar);
}

/**
 * @param {[string, "text" | "number" | "wide" | "chart"][]} columns their headings, which may all be empty
 * @param {(Node | string)[][]} rows
 */
function plainTable(columns, rows) {
	/** @param {"th" | "td"} tag @param {(Node | string)[]} cells */
	const line = (tag, cells) =>
		element(
			"tr",
			{},
			...cells.map((cell, i) => element(tag, { className: columns[i][1] }, cell)),
		);
	const head = columns.some(([title]) => title)
		? [
				line(
					"th",
					columns.map(([title]) => title),
				),
			]
		: [];
	return element(
		"table",
		{ className: "plain" },
		...head,
		...rows.map((cells) => line("td", cells)),
	);
}

/**
 * One large number.
 * @param {string} title @param {string} value @param {string} [note]
 */
function tile(title, value, note = "") {
	return element(
		"div",
		{ className: "tile" },
		element("span", { className: "muted" }, title),
		element("strong", {}, value),
		element("span", { className: "muted" }, note),
	);
}

/** @param {string} text @param {string} [className] */
function remark(text, className = "muted") {
	return element("p", { className }, text);
}

/**
 * Replaces the content of a part, and keeps the focus of the keyboard in its place.
 * @param {HTMLElement} root @param {(Node | string)[]} content
 */
function refill(root, ...content) {
	const controls = () =>
		/** @type {HTMLElement[]} */ (Array.from(root.querySelectorAll("button")));
	const index = controls().findIndex((each) => each === document.activeElement);
	root.replaceChildren(...content);
	controls()[index]?.focus({ preventScroll: true });
}

module.exports = { card, meter, plainTable, tile, remark, refill };
