// The first page of mx serve: puts its parts together, and keeps the list fresh.
"use strict";

const { element } = require("../../web/page/dom.js");
const { followTheme, switchTheme } = require("../../web/page/theme.js");
const { addressOf, fetchList } = require("./server.js");
const { Table } = require("./table.js");
const { Uploads } = require("./uploads.js");

const REFRESH_MILLISECONDS = 2000;
const KEYS = [
	["↑ ↓", "move"],
	["Enter", "open"],
	["Space", "tick"],
	["c", "compare"],
	["/", "search"],
	["u", "upload"],
	["d", "dark or light"],
];

const table = new Table(showChoice);
const uploads = new Uploads(refresh);
const directory = element("span", { className: "directory muted" });
const search = element("input", {
	type: "search",
	placeholder: "Search",
	ariaLabel: "Search",
	oninput: applySearch,
});
const choice = element("span", { className: "choice muted" });
const compareButton = element(
	"button",
	{ className: "primary", onclick: compare, disabled: true },
	"Compare",
);
const failure = element("p", { className: "failure", attributes: { role: "alert" } });
const empty = element("p", { className: "notice", hidden: true });

function showChoice() {
	const [baseline, other] = table.chosen;
	const next = baseline
		? `Tick another to compare with ${baseline}`
		: "Tick two to compare them, the baseline first";
	choice.textContent = other ? `${baseline} → ${other}` : next;
	compareButton.disabled = !other;
}

function compare() {
	const [open, versus] = table.chosen;
	if (versus) location.assign(addressOf("view", { open, versus }));
}

function applySearch() {
	table.search = search.value;
	table.arrange();
	empty.hidden = table.body.rows.length > 0;
	if (table.rows.size) empty.replaceChildren("No name or command has that text.");
	else
		empty.replaceChildren(
			"No experiments yet. Record one here with ",
			element("code", {}, "mx collect PROGRAM"),
			".",
		);
}

async function refresh() {
	try {
		const list = await fetchList();
		if (directory.textContent !== list.directory) directory.textContent = list.directory;
		document.title = `mx: ${list.directory}`;
		uploads.setLimit(list.max_upload);
		table.show(list.experiments);
		applySearch();
		failure.textContent = "";
	} catch (error) {
		failure.textContent = /** @type {Error} */ (error).message;
	}
}

async function keepFresh() {
	if (!document.hidden || !directory.textContent) await refresh();
	setTimeout(keepFresh, REFRESH_MILLISECONDS);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
	const row = table.focused();
	/** @type {Record<string, (() => void) | undefined>} */
	const actions = {
		ArrowDown: () => table.moveFocus(1),
		ArrowUp: () => table.moveFocus(-1),
		" ": row && (() => row.box.click()),
		c: compare,
		"/": () => search.select(),
		u: () => uploads.limit && uploads.picker.click(),
		d: switchTheme,
	};
	const isTyping = event.target === search && event.key.length === 1;
	const action =
		isTyping || event.ctrlKey || event.metaKey || event.altKey ? undefined : actions[event.key];
	if (!action) return;
	event.preventDefault();
	action();
}

followTheme();
document.onkeydown = onKey;
document.body.append(
	element(
		"header",
		{},
		element("h1", {}, "mx"),
		directory,
		element("button", { onclick: switchTheme }, "Theme"),
	),
	element(
		"main",
		{},
		failure,
		uploads.element,
		element("div", { className: "controls" }, search, choice, compareButton),
		element("div", { className: "card" }, table.element, empty),
		element(
			"footer",
			{ className: "muted" },
			...KEYS.map(([key, action]) => element("span", {}, element("kbd", {}, key), action)),
		),
	),
);
keepFresh();
