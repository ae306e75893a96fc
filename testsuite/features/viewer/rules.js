// What the page shows by the rules of mx display, on the experiments of frame.bats.
"use strict";

const assert = require("node:assert/strict");
const { visit, settle, rowCalled, display } = require("./browser.js");

const textOf = (page, selector) =>
	page.locator(`.pane:not([hidden]) ${selector}`).allTextContents();

/** All compilations are in one slice, so the chart's top is their count. */
async function countsCompilations(page, address) {
	await visit(page, `${address}#view=warmup`);
	const { rows } = display("-warmup", "jvm.er");
	assert.equal(rows[0].compilations, 3);
	assert.equal(await rowCalled(page, "Compilations").locator(".muted").textContent(), "3");
	assert.equal((await textOf(page, ".label .muted"))[1], "3");
}

async function namesPools(page) {
	const pools = display("-group", "pool", "jvm.er").rows.map(({ name }) => name);
	assert.ok(pools.includes("G1 Conc#*"), String(pools));
	assert.equal(await rowCalled(page, "G1 Conc#* ×4").count(), 1);
}

async function warmsUpLastSide(page) {
	await visit(page, "jvms.html#view=warmup");
	assert.equal((await textOf(page, ".label .muted"))[1], "3");
}

async function selectsOnBothSides(page, address) {
	await visit(page, `${address}#view=compare&time=0s-1s`);
	await page.getByRole("button", { name: "Keep as baseline" }).click();
	await page.fill("#time", "1s-2s");
	await page.press("#time", "Enter");
	await rowCalled(page, "main").click();
	await settle(page);
	assert.match((await textOf(page, ".sides"))[0], /0\.100 s → .* 0\.120 s \(\+20\.00%\)/);
	assert.doesNotMatch(await page.textContent("#command"), /thread_select all/);
}

async function coloursPythonAlike(page) {
	await visit(page, "python.html#view=flame");
	const colourOf = (legend, title) =>
		page
			.locator(`${legend} > span`, { hasText: title })
			.locator("span")
			.first()
			.evaluate((swatch) => getComputedStyle(swatch).backgroundColor);
	assert.equal(await colourOf(".legend", "app.py"), await colourOf("#legend", "Python"));
	assert.equal(await colourOf(".legend", "libm.so"), await colourOf("#legend", "Native"));
}

/** @param served the address of jvm.er */
async function followsRules(page, served) {
	for (const address of [served, "jvm.html"]) {
		await selectsOnBothSides(page, address);
		await countsCompilations(page, address);
	}
	for (const step of [namesPools, warmsUpLastSide, coloursPythonAlike]) await step(page);
}

module.exports = { followsRules };
