// Uses the pages at an address as browser.bats has prepared them.
/* eslint-env browser */
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { readFileSync, writeFileSync } = require("node:fs");
const { withBrowser, settle } = require("../viewer/browser.js");

const MARKUP = "<img src=x>&.er";
const TOTAL = "Total CPU Time: 0.127 s";

const rowOf = (page, name) =>
	page.getByRole("row").filter({ has: page.getByRole("link", { name, exact: true }) });

async function upload(page) {
	const picker = page.locator("input[type=file]");
	await rowOf(page, MARKUP).waitFor();
	await picker.setInputFiles("sent.er.zip");
	await rowOf(page, "sent.er").getByText("3.2 s").waitFor();
	await picker.setInputFiles({ name: "large.zip", mimeType: "", buffer: Buffer.alloc(102401) });
	await page.getByText("larger than the limit of 100 KiB").waitFor();

	const dataTransfer = await page.evaluateHandle(
		(bytes) => {
			const transfer = new DataTransfer();
			transfer.items.add(new File([Uint8Array.from(bytes)], "dropped.er.zip"));
			return transfer;
		},
		Array.from(readFileSync("sent.er.zip")),
	);
	await page.dispatchEvent("main", "drop", { dataTransfer });
	await rowOf(page, "dropped.er").waitFor();
	assert.equal(await page.locator("img").count(), 0);
}

/** Presses a key that leads to the viewer, and returns what it opened and its total. */
async function enterViewer(page, key) {
	const asked = page.waitForRequest(/\/view\?/);
	await page.keyboard.press(key);
	assert.ok(!(await (await asked).allHeaders()).referer);
	await page.locator("#axis").waitFor();
	await settle(page);
	await page.locator("#total").getByText("0.127 s").waitFor();
	const total = await page.locator("#total").textContent();
	const query = new URL(page.url()).searchParams;
	await page.goBack();
	await page.getByRole("searchbox").fill("");
	await rowOf(page, "sent.er").waitFor();
	return [query.get("open"), query.get("versus"), total];
}

async function useKeys(page) {
	const press = async (...keys) => {
		for (const key of keys) await page.keyboard.press(key);
	};
	const search = (text) => page.getByRole("searchbox").fill(text);
	await search("SENT");
	await press("ArrowDown");
	assert.deepEqual(await enterViewer(page, "Enter"), ["sent.er", null, TOTAL]);
	for (const text of ["dropped", "img"]) {
		await search(text);
		await press("ArrowDown", "Space");
	}
	assert.deepEqual(await enterViewer(page, "c"), ["dropped.er", MARKUP, `${TOTAL} → 0.127 s`]);
}

/** Resolves to the next `about` of the viewer that satisfies `test`. */
async function nextAbout(page, test) {
	const matches = async (response) =>
		response.url().includes("/api/about") && test(await response.json());
	return (await page.waitForResponse(matches)).json();
}

async function follow(page) {
	await rowOf(page, "live.er").getByText("recording").waitFor();
	const arrival = nextAbout(page, () => true);
	await rowOf(page, "live.er").getByRole("link").click();
	const first = await arrival;
	const badge = page.locator("header .live");
	await badge.waitFor();
	const grown = await nextAbout(page, (about) => about.range[1] > first.range[1]);
	assert.ok(grown.live);
	await growsUnderFields(page);
	writeFileSync("stop", "");
	await badge.waitFor({ state: "hidden" });
	await settle(page);
}

/** Waits until the page has been drawn anew, which replaces its fields. */
async function nextEdition(page) {
	await page.waitForFunction((old) => !old.isConnected, await page.locator("#time").elementHandle());
	await settle(page);
}

async function growsUnderFields(page) {
	const selectedEnd = async () =>
		Number(/-time_select 0.1s-([\d.]+)s/.exec(await page.locator("#command").textContent())[1]);
	await page.getByRole("tab", { name: "Functions" }).click();
	for (const [field, text] of [
		["#time", "0.1s-"],
		["#filter", "THRID > 0"],
		[".pane:not([hidden]) .find", "sleep"],
	]) {
		await page.locator(field).fill(text);
		if (field.startsWith("#")) await page.keyboard.press("Enter");
		await settle(page);
		const end = await selectedEnd();
		do await nextEdition(page);
		while ((await selectedEnd()) === end && (await page.locator("#time").inputValue()) === "0.1s-");
		assert.ok((await selectedEnd()) > end);
		await page.locator(`${field}:focus`).waitFor();
		assert.equal(await page.locator(field).inputValue(), text);
	}
}

async function tellsWhatBecameOfIt(page) {
	const comeBack = () => page.evaluate(() => dispatchEvent(new Event("blur")));
	const news = page.locator("header .news");
	execFileSync("mx", ["collect", "-q", "-O", "runs/live.er", "true"]);
	await comeBack();
	await news.getByText("Recorded again").waitFor();
	await settle(page);
	await page.evaluate(() => void (window.fetch = () => Promise.reject(new TypeError())));
	await comeBack();
	await news.getByText("mx serve does not answer").waitFor();
}

withBrowser(async (open) => {
	const page = await open(process.argv[2]);
	await upload(page);
	await useKeys(page);
	await follow(page);
	await tellsWhatBecameOfIt(page);
}).catch((error) => {
	console.error(error);
	process.exitCode = 1;
});
