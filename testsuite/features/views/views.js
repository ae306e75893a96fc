// views.js ADDRESS: goes through the views of the experiments of views.bats, in both deliveries.
"use strict";

const assert = require("node:assert/strict");
const { withBrowser, visit, settle } = require("../viewer/browser.js");
const numbers = require("./numbers.js");
const reading = require("./reading.js");

const { TALL, go, press, readAll, textsOf, boxOf, gridOf, cardOf, frameAt, tipAt } = reading;

const MARKUP = "<img src=x onerror=alert(1)>";
const PARSE = "A.parse(double[])";
const MIDDLE = [2, 0.1];
const SLICE = { time: "0.25s-2.105s", threads: "1" };

const stateOf = (page) =>
	Object.fromEntries(new URLSearchParams(new URL(page.url()).hash.slice(1)));

async function cursorOf(page) {
	await settle(page);
	return (await gridOf(page)).find(({ selected }) => selected);
}

async function assertHotLine(page, line, text) {
	const cursor = await cursorOf(page);
	assert.deepEqual([cursor.line, cursor.text.trim(), cursor.hot], [line, text, true]);
	assert.deepEqual(await readAll(page, "img", (each) => each.tagName), []);
}

async function checkNumbers(page, served) {
	const { summary, functions, trees, callers, source, warmup, platform } = numbers;
	for (const check of [summary, functions, trees, callers, source, warmup, platform])
		await check(page, SLICE);
	await summary(page, { time: "0s-2.9s", mode: "expert" });
	if (served) return source(page, { filter: "TIER == 4 && TSTAMP > 1s" });
	for (const check of [summary, warmup, platform]) await check(page, {});
	for (const check of [functions, callers, source]) await check(page, { metric: "wait" });
	await functions(page, { mode: "machine", mine: "1" });
}

async function checkTiers(page) {
	await go(page, { view: "warmup" });
	await page.locator(".grid-row", { hasText: "A.parse" }).locator(".tiers").hover();
	const bars = await readAll(page, ".tiers > div", (bar) => bar.className);
	assert.deepEqual(bars, ["c1", "c2"]);
	const facts = await readAll(page, ".tip-facts tr", (row) => row.textContent);
	assert.deepEqual(facts, ["Tier 30.310 s", "Tier 41.250 s"]);
}

async function checkFlameTip(page) {
	await go(page, { view: "flame" });
	assert.deepEqual(await tipAt(page, ...MIDDLE), {
		name: PARSE,
		Inclusive: "0.932 s",
		Exclusive: "0.932 s",
		Interpreter: "0.032 s",
		C1: "0.378 s",
		C2: "0.522 s",
	});
}

async function checkFlames(page) {
	await checkFlameTip(page);
	await page.mouse.click(...(await frameAt(page, ...MIDDLE)));
	await page.reload();
	await settle(page);
	assert.equal((await tipAt(page, 2, 0.95)).name, PARSE, "the address keeps the zoom");
	await page.mouse.click(...(await frameAt(page, ...MIDDLE)));
	await assertHotLine(page, "5", "line 5; // <img src=x>");

	await go(page, { view: "flame", time: "2s-3s" });
	await page.mouse.dblclick(...(await frameAt(page, ...MIDDLE)));
	await assertHotLine(page, "6", "line 6; // <img src=x>");
}

async function checkKeys(page) {
	await go(page, { view: "flame", threads: "1" });
	await press(page, "i", "/");
	await page.keyboard.type("WALK");
	await press(page, "Enter");
	assert.deepEqual(await textsOf(page, ".found"), ["In stacks with 0.316 s, 25.08%"]);
	assert.deepEqual(await tipAt(page, 1, 0.8), {
		name: "A.walk(double[])",
		Attributed: "0.316 s",
	});
	await press(
		page,
		"ArrowDown",
		"ArrowRight",
		"g",
		"ArrowUp",
		"ArrowUp",
		"ArrowUp",
		"ArrowUp",
		"ArrowUp",
		"Enter",
	);
	assert.equal(stateOf(page).focus, "A.main(double[])");

	const { x, y, width, height } = await boxOf(page, ".graph");
	await go(page, { view: "callers", focus: PARSE, camera: "0_0_1" });
	await page.mouse.dblclick(x + width / 2, y + height / 2 - 74);
	await assertHotLine(page, "2", "line 2; // <img src=x>");

	await go(page, { view: "functions", find: "/^<img/" });
	assert.deepEqual(
		(await gridOf(page)).map(({ name }) => name),
		["<Total>", MARKUP],
	);
	await go(page, { view: "platform" });
	assert.ok((await textsOf(page, "[data-card=topology] h2"))[0].endsWith(MARKUP));
	assert.equal((await cardOf(page, "intervals"))[1][0], "<b>load");
	assert.equal((await cardOf(page, "stretches"))[0][0], "one core saturated");
	assert.deepEqual(await readAll(page, "img, b", (each) => each.tagName), []);
}

async function checkBaseline(page) {
	await go(page, { view: "compare", time: "0s-1s", threads: "2" });
	assert.match((await textsOf(page, ".notice"))[0], /Nothing is being compared/);
	await press(page, "b");
	await go(page, { ...stateOf(page), time: "1s-3s", threads: "" });
	await numbers.changes(page, false);
}

async function checkComparison(page) {
	await numbers.changes(page, true);
	assert.equal((await gridOf(page))[1].delta, "+0.500*");
	await press(page, "v");
	assert.deepEqual(await tipAt(page, 2, 0.1), {
		name: PARSE,
		Baseline: "0.432 s",
		Compared: "0.932 s",
		Change: "+0.500",
	});
}

async function checkNative(page) {
	await page.mouse.dblclick(...(await frameAt(page, 1, 0.1)));
	await assertHotLine(page, "5", "walk(depth - 1);");
	await numbers.listing(page);
	await go(page, { ...stateOf(page), time: "0.15s-1.55s", code: "asm" });
	await numbers.listing(page);
	for (const [view, advice] of [
		["warmup", /mx collect java/],
		["platform", /--platform/],
	]) {
		await go(page, { view });
		const [notice] = await readAll(page, "main > .notice", (each) => each.textContent);
		assert.match(notice, advice);
	}
}

async function checkPython(page) {
	await page.locator(".grid-row", { hasText: "f (app.py)" }).dblclick();
	await assertHotLine(page, "3", 'slow("</script><img src=x>")');
	await press(page, "n");
	assert.equal((await cursorOf(page)).line, "2");
}

withBrowser(async (open) => {
	const page = await open("new.html", TALL);
	const server = process.argv[2];

	await checkNumbers(page, false);
	await checkTiers(page);
	await checkFlames(page);
	await checkKeys(page);
	await checkBaseline(page);
	await visit(page, "both.html#view=compare");
	await checkComparison(page);
	await visit(page, "walk.html#view=flame");
	await checkNative(page);
	await visit(page, "script.html#view=functions");
	await checkPython(page);

	// Until the flame graph asks for all stacks, each selection gets only its own.
	const served = await open(`${server}&open=new.er#time=0s-1s`, TALL);
	await checkNumbers(served, true);
	await checkFlameTip(served);
	await visit(served, `${server}&open=walk.er#view=flame`);
	// This closes walk.er, and the page's numbers for functions then mean nothing to the server.
	await served.request.get(`${server.replace("/view", "/api/about")}&open=script.er`);
	await checkNative(served);
});
