// usage: coarse.js EXPERIMENT FILE STEP BY-THREAD    A page of sums shows mx display's numbers.
"use strict";

const assert = require("node:assert/strict");
const { withBrowser, visit, settle } = require("./browser.js");
const { agrees } = require("./functions.js");

const [experiment, file, step, byThread] = process.argv.slice(2);

withBrowser(async (open) => {
	const page = await open(`${file}#view=functions`);
	await agrees(page, experiment);
	assert.match(await page.locator("label", { has: page.locator("#time") }).textContent(), /steps/);

	await page.fill("#time", `${1.25 * step}s-${2.5 * step}s`);
	await page.press("#time", "Enter");
	await agrees(page, "-time_select", `${step}s-${3 * step}s`, experiment);

	await visit(page, `${file}#view=functions&time=100.9s-`);
	await agrees(page, "-time_select", `${Math.floor(100.9 / step) * step}s-`, experiment);

	await visit(page, `${file}#view=functions&threads=2,3`);
	if (byThread === "yes") await agrees(page, "-thread_select", "2,3", experiment);
	else assert.match(await page.textContent("main .notice"), /too many samples to tell threads/);

	await visit(page, `${file}#view=summary&time=0s-${step}s`);
	await settle(page);
	assert.match(await page.textContent("[data-view=summary]"), /histogram only of all/);
});
