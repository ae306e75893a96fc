// Reads what a view shows, and what the command under it prints.
/* global globalThis */
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { settle } = require("../viewer/browser.js");

/** So tall that tables have elements for all their rows. Fewer pixels are drawn sooner. */
const TALL = { viewport: { width: 1280, height: 1600 }, deviceScaleFactor: 0.5 };
const FLAME_ROW = 18;

const PANE = ".pane:not([hidden])";

/**
 * What `read` makes of each element. Playwright's locators would load their engine into each page,
 * and take several calls for this.
 */
const readAll = (page, selector, read) =>
	page.evaluate(`Array.from(document.querySelectorAll(${JSON.stringify(selector)}), ${read})`);

const textOf = (element) => element.textContent;

async function go(page, state) {
	await page.evaluate(
		(hash) => (globalThis.location.hash = hash),
		String(new URLSearchParams(state)),
	);
	await settle(page);
	const [text] = await readAll(page, "main", (main) => main.innerText);
	assert.doesNotMatch(text, /undefined|NaN|\[object /);
}

async function press(page, ...keys) {
	for (const key of keys) {
		await page.keyboard.press(key);
		await settle(page);
	}
}

const textsOf = (page, selector) => readAll(page, `${PANE} ${selector}`, textOf);

/** The place and size of the first element of the view that matches. */
async function boxOf(page, selector) {
	const [box] = await readAll(page, `${PANE} ${selector}`, (element) =>
		element.getBoundingClientRect().toJSON(),
	);
	assert.ok(box, `nothing is ${selector}`);
	return box;
}

/** Each row has the text of its columns: of a weight without its share, of a name without its link. */
const gridOf = (page) =>
	readAll(page, `${PANE} .grid-row`, (line) => ({
		...Object.fromEntries(
			Array.from(line.children, (cell) => [
				cell.dataset.column,
				(cell.querySelector(".weight, .name") ?? cell).textContent,
			]),
		),
		depth: line.ariaLevel - 1,
		hot: line.classList.contains("hot"),
		selected: line.ariaSelected === "true",
	}));

/** The texts of the cells of a card's table, without its headings. */
const cardOf = (page, id) =>
	readAll(page, `${PANE} [data-card=${id}] tr:has(td)`, (line) =>
		Array.from(line.cells, (cell) => cell.textContent),
	);

/** Runs the command that the page shows, as a user would who pasted it, but for JSON. */
async function reportOf(page, ...words) {
	const [command] = await readAll(page, "#command", textOf);
	const script = command.replace("mx display", 'mx display -printmode json "$@"');
	return JSON.parse(execFileSync("bash", ["-c", script, "bash", ...words], { stdio: "pipe" }));
}

/** Where a frame is, at a part of the flame graph's width. */
async function frameAt(page, depth, part) {
	const { x, y, width } = await boxOf(page, ".flames");
	return [x + width * part, y + (depth + 0.5) * FLAME_ROW];
}

/** The name and the rows of that frame's tooltip. */
async function tipAt(page, depth, part) {
	await page.mouse.move(...(await frameAt(page, depth, part)));
	const [shown] = await readAll(page, "#tooltip", (tip) => ({
		name: tip.querySelector("strong").textContent,
		...Object.fromEntries(
			Array.from(tip.querySelectorAll("tr"), ({ cells }) => [
				cells[0].textContent,
				cells[1].textContent,
			]),
		),
	}));
	return shown;
}

const seconds = (value) => value.toFixed(3);

module.exports = {
	TALL,
	go,
	press,
	readAll,
	boxOf,
	textsOf,
	gridOf,
	cardOf,
	reportOf,
	frameAt,
	tipAt,
	seconds,
};
