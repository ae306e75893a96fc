// Holds the page's list of functions against mx display's.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { settle, display } = require("./browser.js");

/** Runs in the page, where only the rows in sight exist. */
function readTable() {
	const grid = document.querySelector("[data-view=functions]:not([hidden]) .grid");
	const lines = new Map();
	for (let top = 0; top < (grid?.scrollHeight ?? 0); top += grid.clientHeight - 50) {
		grid.scrollTop = top;
		grid.dispatchEvent(new Event("scroll"));
		for (const row of grid.querySelectorAll(".grid-row")) {
			const cells = row.querySelectorAll(".weight, [data-column=name] .name");
			lines.set(
				row.getAttribute("aria-rowindex"),
				Array.from(cells, (cell) => cell.textContent).join(" "),
			);
		}
	}
	return [...lines.values()].sort();
}

/** Those of the first metric, as the page rounds them. */
function linesOf({ rows }) {
	const metric = Object.keys(rows[0])
		.find((key) => key.startsWith("e."))
		.slice(2);
	const spell = (seconds) => (Math.round(Math.round(seconds * 1e9) / 1e6) / 1e3).toFixed(3);
	return rows
		.filter((row) => row[`i.${metric}`])
		.map((row) => `${spell(row[`e.${metric}`])} ${spell(row[`i.${metric}`])} ${row.name}`)
		.sort();
}

/** What the page's command prints in JSON when a shell runs it. */
async function runCommand(page) {
	const command = `${await page.textContent("#command")}`.replace(
		"display",
		"display -printmode json",
	);
	return JSON.parse(execFileSync("bash", ["-c", command], { maxBuffer: 1 << 28 }));
}

/** Checks the list against mx display with `words`, and against the page's own command. */
async function agrees(page, ...words) {
	await settle(page);
	const shown = await page.evaluate(readTable);
	assert.deepEqual(shown, linesOf(display(...words, "-functions")));
	assert.deepEqual(shown, linesOf(await runCommand(page)));
	return shown;
}

module.exports = { agrees };
