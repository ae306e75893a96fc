// Reads what a view shows, and what the command under it prints.
/* global globalThis */
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { settle } = require("../viewer/browser.js");

/** So tall that tables have elements for all their rows. */
const TALL = { viewport: { width: 1280, height: 2400 } };
const FLAME_ROW = 18;

async function go(page, state) {
	await page.evaluate(
		(hash) => (globalThis.location.hash = hash),
		String(new URLSearchParams(state)),
	);
	await settle(page);
	assert.doesNotMatch(await page.innerText("main"), /undefined|NaN|\[object /);
}

async function press(page, ...keys) {
	for (const key of keys) {
		await page.keyboard.press(key);
		await settle(page);
	}
}

const pane = (page) => page.locator(".pane:not([hidden])");

const textsOf = (page, selector) => pane(page).locator(selector).allTextContents();

/** Each row has the text of its columns: of a weight without its share, of a name without its link. */
function gridOf(page) {
	return pane(page)
		.locator(".grid-row")
		.evaluateAll((lines) =>
			lines.map((line) => ({
				...Object.fromEntries(
					Array.from(line.children, (cell) => [
						cell.dataset.column,
						(cell.querySelector(".weight, .name") ?? cell).textContent,
					]),
				),
				depth: line.ariaLevel - 1,
				hot: line.classList.contains("hot"),
				selected: line.ariaSelected === "true",
			})),
		);
}

/** The texts of the cells of a card's table, without its headings. */
function cardOf(page, id) {
	return pane(page)
		.locator(`[data-card=${id}] tr:has(td)`)
		.evaluateAll((lines) =>
			lines.map((line) => Array.from(line.cells, (cell) => cell.textContent)),
		);
}

/** Runs the command that the page shows, as a user would who pasted it, but for JSON. */
async function reportOf(page, ...words) {
	const command = await page.locator("#command").textContent();
	const script = command.replace("mx display", 'mx display -printmode json "$@"');
	return JSON.parse(execFileSync("bash", ["-c", script, "bash", ...words], { stdio: "pipe" }));
}

/** Where a frame is, at a part of the flame graph's width. */
async function frameAt(page, depth, part) {
	const { x, y, width } = await pane(page).locator(".flames").boundingBox();
	return [x + width * part, y + (depth + 0.5) * FLAME_ROW];
}

/** The name and the rows of that frame's tooltip. */
async function tipAt(page, depth, part) {
	await page.mouse.move(...(await frameAt(page, depth, part)));
	return page.locator("#tooltip").evaluate((tip) => ({
		name: tip.querySelector("strong").textContent,
		...Object.fromEntries(
			Array.from(tip.querySelectorAll("tr"), ({ cells }) => [
				cells[0].textContent,
				cells[1].textContent,
			]),
		),
	}));
}

const seconds = (value) => value.toFixed(3);

module.exports = {
	TALL,
	go,
	press,
	pane,
	textsOf,
	gridOf,
	cardOf,
	reportOf,
	frameAt,
	tipAt,
	seconds,
};
