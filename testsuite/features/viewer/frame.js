// usage: frame.js SERVED-VIEWER   Uses the timeline and the controls on the experiments of frame.bats.
"use strict";

const assert = require("node:assert/strict");
const { withBrowser, visit, settle, drag, rowCalled } = require("./browser.js");
const { agrees } = require("./functions.js");
const { followsRules } = require("./rules.js");

const MARKUP = "</script><img src=x onerror=alert(1)>";

/** Weights are powers of two, so a total tells which samples it counts. */
async function totals(page, ...milliseconds) {
	await settle(page);
	const amounts = milliseconds.map((each) => `${(each / 1000).toFixed(3)} s`).join(" → ");
	assert.equal((await page.textContent("#total")).split(": ")[1], amounts);
}

async function press(page, ...keys) {
	for (const key of keys) await page.keyboard.press(key);
	await settle(page);
}

async function enter(page, field, text) {
	await page.fill(field, text);
	await page.press(field, "Enter");
	await page.locator(field).blur();
	await settle(page);
}

/** Moves the mouse to a second of the four, in a row. */
async function point(page, name, second) {
	const { y } = await rowCalled(page, name).boundingBox();
	const { x, width } = await page.locator("#axis").boundingBox();
	await page.mouse.move(x + (width * second) / 4, y + 8);
}

async function selectsTime(page) {
	await totals(page, 1023);
	await drag(page, 2, 1, 4);
	assert.match(await page.evaluate(() => location.hash), /time=1s-2s/);
	await totals(page, 2 + 4);
	await drag(page, 2, 3, 4);
	await totals(page, 2 + 4 + 8 + 16);
	await page.goBack();
	await totals(page, 2 + 4);
	await page.goForward();
	await press(page, "{", "]");
	assert.equal(await page.inputValue("#time"), "2s-3s");
	await press(page, "z");
	await page.reload();
	await totals(page, 8 + 16);
	assert.match(page.url(), /zoom=2s-3s/);
	await press(page, "Z");
	await enter(page, "#time", "1000000001ns-2001ms");
	await totals(page, 4 + 8);
	await point(page, "Marks", 3.5);
	assert.ok((await page.textContent("#tooltip")).includes(`mark ${MARKUP}`));
	await page.mouse.down();
	await page.mouse.up();
	await totals(page, 32 + 64 + 128 + 256 + 512);
	await press(page, "Escape");
}

async function picksThreads(page) {
	await rowCalled(page, "worker-* ×4").click();
	await totals(page, 64 + 128 + 256 + 512);
	await rowCalled(page, MARKUP).click({ modifiers: ["Control"] });
	await agrees(page, "-thread_select", "2-6", "a.er");
	await press(
		page,
		"Escape",
		"t",
		"ArrowUp",
		"ArrowRight",
		"ArrowDown",
		"Enter",
		"ArrowDown",
		"Space",
	);
	await totals(page, 512 + 256);
	await press(page, "t", "Escape");
	await page.selectOption("#metric", "wall");
	await totals(page, 1023 + 1024);
	await agrees(page, "-metrics", "e.wall:i.wall", "a.er");
	await point(page, "main", 3.5);
	assert.match(await page.textContent("#tooltip"), /Lock100%/);
	await page.selectOption("#metric", "totalcpu");
	await page.locator("#metric").blur();
	await press(page, "d");
	assert.equal(await page.getAttribute("html", "data-theme"), "dark");
}

async function showsText(page) {
	assert.ok((await agrees(page, "a.er")).includes(`0.016 0.016 ${MARKUP}`));
	await point(page, "CPU busy", 1);
	assert.match(await page.textContent("#tooltip"), /Mean75\.0 %/);
	await press(page, "?");
	assert.ok(await page.getByText("Zoom to the selected time").isVisible());
	await press(page, "Escape", "1", "3");
	assert.equal(await page.locator("img").count(), 0);
}

async function filters(page) {
	const filter = `FNAME('spin') IN STACK || FNAME("$(touch x)'") IN STACK`;
	await enter(page, "#filter", filter);
	await agrees(page, "-filters", filter, "a.er");
	await totals(page, 1 + 4);
	await enter(page, "#filter", "THRID == 1 && ?");
	assert.equal(await page.textContent("#fault mark"), "?");
	assert.equal(await page.locator(".pane:visible").count(), 0);
	await enter(page, "#filter", "");
	await totals(page, 1023);
}

async function staysPut(page) {
	await page.setViewportSize({ width: 1040, height: 800 });
	const { y } = await page.locator("#axis").boundingBox();
	await rowCalled(page, "main").click();
	await enter(page, "#time", "1s-2s");
	assert.equal((await page.locator("#axis").boundingBox()).y, y);
	await page.setViewportSize({ width: 1280, height: 800 });
}

async function keepsSettings(page) {
	await visit(page, "narrow.html#view=functions&time=junk&mode=junk&threads=99");
	const narrow = ["-stack_select", "memcpy|spin", "-time_select", "1s-", "it's\n$(a).er"];
	await agrees(page, "-only_my_code", "on", ...narrow);
	await press(page, "o");
	await agrees(page, ...narrow);
	await totals(page, 4 + 8);

	await visit(page, "compared.html");
	await totals(page, 1023, 3);
	await enter(page, "#time", "1s-2s");
	await totals(page, 2 + 4, 2);

	await visit(page, "baseline.html#time=2s-3s");
	await totals(page, 1, 8 + 16);
}

withBrowser(async (open) => {
	const page = await open(`${process.argv[2]}&open=a.er#view=functions`);
	for (const step of [showsText, filters, staysPut]) await step(page);
	await visit(page, "a.html#view=functions");
	assert.ok(await page.isHidden("#filter"));
	for (const step of [selectsTime, showsText, picksThreads, keepsSettings]) await step(page);
	await followsRules(page, `${process.argv[2]}&open=jvm.er`);
});
