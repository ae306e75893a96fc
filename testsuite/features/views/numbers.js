// Holds each view against mx display. Each check gets a page, and the state of a selection.
"use strict";

const assert = require("node:assert/strict");
const { go, press, textsOf, gridOf, cardOf, reportOf, seconds } = require("./reading.js");

const metricOf = (state) => state.metric ?? "totalcpu";

function assertSame(shown, printed) {
	assert.ok(printed.length, "there is nothing to compare");
	assert.deepEqual(shown, printed);
}

async function summary(page, state) {
	await go(page, { ...state, view: "summary" });
	const report = await reportOf(page);
	const [[row], [quality], [waiting]] = [report.rows, report.quality, report.waiting];
	const average = row.rating ? `${row.average_cpus.toFixed(2)} of ${row.usable_cpus}` : "–";
	const amount = (value) => `${seconds(value)} s`;

	assertSame((await textsOf(page, ".tile strong")).slice(0, 5), [
		amount(row.elapsed),
		amount(row.totalcpu),
		average,
		String(row.threads),
		String(quality.samples),
	]);
	assertSame(
		await textsOf(page, ".histogram > div"),
		report.histogram.map(({ name, rating, elapsed }) => amount(elapsed) + name + rating),
	);
	assertSame(
		(await cardOf(page, "quality")).slice(0, 3).map((cells) => cells[1]),
		[quality.unsampled, quality.truncated, quality.unnamed].map(amount),
	);
	assertSame(
		(await cardOf(page, "waiting")).slice(0, 2).map((cells) => cells[1]),
		[waiting.waitlock, waiting.waitio].map(amount),
	);
	if (!state.metric)
		assertSame(
			(await cardOf(page, "hotspots")).map((cells) => [cells[3], cells[0]]),
			report.hotspots.map((each) => [each.name, seconds(each["e.totalcpu"])]),
		);
}

async function functions(page, state) {
	const metric = metricOf(state);
	await go(page, { ...state, view: "functions", sort: "total" });
	assertSame(
		(await gridOf(page)).map(({ name, own, total }) => [name, own, total]),
		(await reportOf(page)).rows
			.filter((row) => row[`i.${metric}`])
			.map((row) => [row.name, seconds(row[`e.${metric}`]), seconds(row[`i.${metric}`])]),
	);
}

async function trees(page, state) {
	const key = `a.${metricOf(state)}`;
	for (const view of ["topdown", "bottomup"]) {
		await go(page, { ...state, view });
		await press(page, "*");
		assertSame(
			(await gridOf(page)).map(({ depth, name, total }) => [depth, name, total]),
			(await reportOf(page)).rows
				.filter((row) => row[key])
				.map((row) => [row.depth, row.name, seconds(row[key])]),
		);
	}
}

async function callers(page, state) {
	const focus = state.metric ? "A.visit(double[])" : "A.walk(double[])";
	const key = `a.${metricOf(state)}`;
	await go(page, { ...state, view: "callers", focus });
	const shown = (await gridOf(page)).map(({ role, name, weight }) => [role, name, weight]);
	const { rows } = await reportOf(page);
	assertSame(
		shown,
		rows
			.filter((row) => row[key] || !state.metric)
			.map((row) => [row.role, row.name, seconds(row[key])]),
	);
}

/** Of the function in focus, in the listing that the page shows. */
async function listing(page, metric = "totalcpu") {
	const weight = (value) => (value ? seconds(value) : "");
	const { rows } = await reportOf(page, "-metrics", `ei.${metric}`);
	assertSame(
		(await gridOf(page))
			.filter(({ total }) => total)
			.map(({ line, address = "", own, total, hot }) => [line, address, own, total, hot]),
		rows
			.filter((row) => row[`i.${metric}`])
			.map((row) => [
				String(row.line ?? ""),
				row.address ?? "",
				weight(row[`e.${metric}`]),
				weight(row[`i.${metric}`]),
				row.hot,
			]),
	);
}

async function source(page, state) {
	await go(page, { ...state, view: "source", focus: "A.walk(double[])" });
	await listing(page, metricOf(state));
}

async function warmup(page, state) {
	await go(page, { ...state, view: "warmup" });
	const { rows, late, causes } = await reportOf(page);
	const sum = (key) => seconds(rows.reduce((total, row) => total + row[key], 0));
	const kinds = {
		interpreter: "Interpreter",
		c1: "C1",
		c2: "C2",
		native: "Native",
		compilers: "Compiler",
		gc: "GC",
		vm: "VM",
		unsampled: "Unsampled",
	};
	const most = (key) => Math.max(...rows.map((row) => row[key]));

	assertSame(
		await textsOf(page, ".legend > span"),
		Object.keys(kinds)
			.filter(most)
			.map((key) => `${kinds[key]} ${sum(key)} s`),
	);
	assertSame(
		(await textsOf(page, ".label .muted")).slice(1),
		["compilations", "deoptimizations"].map(most).map(String),
	);
	assert.equal((await textsOf(page, ".work > div")).length, rows.length);
	assertSame(
		(await gridOf(page)).map((row) => [row.interpreter, row.c1, row.tier, row.reached]),
		late.map((row) => [
			seconds(row.interpreter),
			seconds(row.c1),
			String(row.tier),
			seconds(row.reached),
		]),
	);
	if (state.time) return;

	await go(page, { view: "warmup", list: "causes" });
	assertSame(
		(await gridOf(page)).map((row) => [row.cause, row.cpu]),
		causes.map((row) => [row.cause, seconds(row.cpu)]),
	);
}

async function platform(page, state) {
	await go(page, { ...state, view: "platform", resource: "cpu" });
	const { rows } = await reportOf(page);
	const percent = (value) => `${value.toFixed(1)} %`;
	const shares = rows.filter(({ unit, mean }) => unit === "%" && mean !== null);
	const shown = await cardOf(page, "resources");

	assertSame(
		shown.filter((cells) => cells[1].endsWith("%")).map((cells) => cells.slice(0, 3)),
		shares
			.filter(({ device }) => !device)
			.map(({ title, mean, peak }) => [title, percent(mean), percent(peak)]),
	);
	assertSame(
		await textsOf(page, ".cpu"),
		shares
			.filter(({ name, device }) => name === "cpu.busy" && device)
			.map(({ device, mean }) => `CPU ${device}: ${percent(mean)}`),
	);
}

/** Of the comparison that the page shows. */
async function changes(page, withMarks) {
	const { rows } = await reportOf(page);
	const change = (row) => {
		const delta = row["e.totalcpu.2.delta"];
		return `${delta < 0 ? "" : "+"}${seconds(delta)}${withMarks && row["e.totalcpu.2.significant"] ? "*" : ""}`;
	};
	assertSame(
		(await gridOf(page))
			.map(({ name, before, after, delta }) => [name, before, after, delta])
			.sort(),
		rows
			.filter((row) => row["i.totalcpu.1"] || row["i.totalcpu.2"])
			.map((row) => [
				row.name,
				seconds(row["e.totalcpu.1"]),
				seconds(row["e.totalcpu.2"]),
				change(row),
			])
			.sort(),
	);
}

module.exports = { summary, functions, trees, callers, listing, source, warmup, platform, changes };
