// Drives the viewer in headless Chromium. viewer.bash says how a test runs a script that uses it.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const PATIENCE = 120000;
const QUIET = [
	"--disable-background-networking",
	"--disable-component-update",
	"--disable-quic",
	"--disable-sync",
];

/** Waits until the page has drawn all that it was asked to. */
function settle(page) {
	// waitForFunction would take the promise itself for true.
	return page.evaluate(async () => {
		do await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
		while (document.body.ariaBusy === "true");
	});
}

/** The address of a file, which may end in a fragment; or the address that it is given. */
function addressOf(target) {
	const [path, ...fragment] = target.split("#");
	return /^http:/.test(target) ? target : [pathToFileURL(path), ...fragment].join("#");
}

/** Loads another file or address in a tab, which is far cheaper than opening one. */
async function visit(page, target) {
	await page.goto(addressOf(target));
	await settle(page);
}

/**
 * Calls `use` with a function that opens a file or an address in a new tab, and returns Playwright's
 * page once that has settled. Fails if any page logged an error or asked another host for anything.
 */
async function withBrowser(use) {
	// The shell takes half the CPU time of the whole browser.
	const find = "command -v chromium-headless-shell || command -v chromium";
	const executablePath = execFileSync("sh", ["-c", find], { encoding: "utf8" }).trim();
	const browser = await chromium.launch({ executablePath, args: QUIET, timeout: PATIENCE });
	const complaints = [];
	async function open(target, options = {}, beforeScripts = undefined) {
		const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
		const address = new URL(addressOf(target));
		page.setDefaultTimeout(PATIENCE);
		page.on(
			"console",
			(message) => message.type() === "error" && complaints.push(message.text()),
		);
		page.on("pageerror", (error) => complaints.push(error.stack));
		page.on(
			"request",
			(request) =>
				[address.host, ""].includes(new URL(request.url()).host) ||
				complaints.push(`fetched ${request.url()}`),
		);
		if (beforeScripts) await page.addInitScript(beforeScripts);
		await visit(page, target);
		return page;
	}
	try {
		await use(open);
	} finally {
		await browser.close();
		if (complaints.length) console.error(complaints.join("\n"));
	}
	assert.equal(complaints.length, 0, "the console has errors");
}

/** Drags across the timeline, which must show from 0 to `length`. All three are seconds. */
async function drag(page, from, to, length) {
	const { x, y, width } = await page.locator("#axis").boundingBox();
	await page.mouse.move(x + (width * from) / length, y + 40);
	await page.mouse.down();
	await page.mouse.move(x + (width * to) / length, y + 40, { steps: 3 });
	await page.mouse.up();
	await settle(page);
}

/** The label of a row of the timeline. */
const rowCalled = (page, name) =>
	page.getByRole("treeitem").filter({ has: page.getByText(name, { exact: true }) });

/** The report that `mx display` gives in JSON. */
function display(...words) {
	return JSON.parse(
		execFileSync("mx", ["display", "-printmode", "json", ...words], { maxBuffer: 1 << 28 }),
	);
}

module.exports = { withBrowser, visit, settle, drag, rowCalled, display };
