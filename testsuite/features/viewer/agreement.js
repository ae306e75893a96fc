// usage: agreement.js EXPERIMENT FILE SERVED    The pages of a recording of MxV show mx display's numbers.
"use strict";

const assert = require("node:assert/strict");
const { withBrowser, visit, settle, drag, rowCalled, display } = require("./browser.js");
const { agrees } = require("./functions.js");

const [experiment, file, served] = process.argv.slice(2);

async function check(page) {
	await page.fill("#time", "0s-");
	await page.press("#time", "Enter");
	await settle(page);
	const length = parseFloat((await page.inputValue("#time")).split("-")[1]);
	await page.locator("#time").blur();

	// Wide enough to hold rounds of work, however long the JVM took to start and to end.
	const ends = [0.1 * length, 0.9 * length];
	await drag(page, ...ends, length);
	const time = await page.inputValue("#time");
	const [from, to] = time.split("-").map(parseFloat);
	assert.ok(Math.abs(from - ends[0]) + Math.abs(to - ends[1]) < length / 50, time);
	const slice = await agrees(page, "-time_select", time, experiment);
	assert.ok(slice.length > 1);

	await page.keyboard.press("Escape");
	await rowCalled(page, "main").click();
	const { rows } = display("-thread_select", "/^main$/", "-functions", experiment);
	assert.ok(rows.some(({ name }) => name.startsWith("MxV.multiply")));
	const inUserMode = await agrees(page, "-thread_select", "/^main$/", experiment);

	for (const mode of ["expert", "machine"]) {
		await page.getByRole("button", { name: mode }).click();
		const shown = await agrees(
			page,
			"-thread_select",
			"/^main$/",
			"-viewmode",
			mode,
			experiment,
		);
		assert.notDeepEqual(shown, inUserMode);
	}
}

withBrowser(async (open) => {
	const page = await open(`${served}#view=functions`);
	await check(page);
	await visit(page, `${file}#view=functions`);
	await check(page);
});
