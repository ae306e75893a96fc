// limits.js PAGE: a stack of 1,000 frames, and more source than a single file may hold.
"use strict";

const assert = require("node:assert/strict");
const { withBrowser } = require("../viewer/browser.js");
const { go, press, textsOf, boxOf, gridOf } = require("./reading.js");

withBrowser(async (open) => {
	const page = await open(`${process.argv[2]}#view=source`);
	const cursor = async () => (await gridOf(page)).find(({ selected }) => selected);

	assert.equal((await cursor()).line, "52");
	await go(page, { view: "source", focus: "A.m150(double[])" });
	assert.match((await textsOf(page, ".notice"))[0], /only the hottest functions.*mx serve/s);

	await go(page, { view: "functions", focus: "A.deep(double[])" });
	assert.equal((await cursor()).total, "0.001", "recursion counts once");

	await go(page, { view: "topdown", find: "leaf" });
	await press(page, "End");
	const { name, depth } = await cursor();
	assert.deepEqual([name, depth], ["A.leaf(double[])", 1001]);
	const box = await boxOf(page, "[aria-selected=true] .name");
	assert.ok(box.width > 50 && box.x < 1000, "its name is in sight");
});
