// Prints a page once it has an element. Chromium's own --dump-dom does not wait for real work.
// usage: node await-page.js CHROMIUM URL SELECTOR
"use strict";

const { chromium } = require("playwright-core");

async function main(executablePath, url, selector) {
	const args = ["--disable-background-networking", "--disable-quic", "--enable-unsafe-swiftshader"];
	const browser = await chromium.launch({ executablePath, args, timeout: 120000 });
	try {
		const page = await browser.newPage();
		page.setDefaultTimeout(120000);
		await page.goto(url);
		await page.waitForSelector(selector);
		console.log(await page.content());
	} finally {
		await browser.close();
	}
}

main(...process.argv.slice(2));
