// Times the viewer in Chromium, and prints milliseconds, a line for each run.
// usage: viewer.js draw|select RUNS PAGE
/* eslint-env browser */
"use strict";

const { withBrowser, settle } = require("../../testsuite/features/viewer/browser.js");

const [task, runs, target] = process.argv.slice(2);

/** Notes when a canvas is first given the name of a frame, which both viewers' flame graphs do. */
function watchCanvases() {
	const { fillText } = CanvasRenderingContext2D.prototype;
	window.drawn = new Promise((resolve) => {
		CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
			if (/JVM-System|\bmain\b/.test(text)) resolve(performance.now());
			fillText.call(this, text, ...place);
		};
	});
}

async function draw(open) {
	for (let run = 0; run < Number(runs); run++) {
		const page = await open(target, {}, watchCanvases);
		console.log(await page.evaluate(() => window.drawn));
		await page.close();
	}
}

/** From the change of the selection until the view has drawn it. Each is most of the time. */
async function select(open) {
	const page = await open(target);
	for (let run = 1; run <= Number(runs); run++) {
		await page.fill("#time", `${run}s-`);
		await page.press("#time", "Enter");
		await settle(page);
		console.log(await page.evaluate(() => performance.getEntriesByName("view")[0].duration));
	}
}

withBrowser({ draw, select }[task]);
