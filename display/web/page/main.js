// Puts the page together, and keeps its state in the address.
"use strict";

const { readState, spellState } = require("./address.js");
const { createControls } = require("./controls.js");
const { element } = require("./dom.js");
const { openEmbedded } = require("./embedded.js");
const { followServer } = require("./follow.js");
const { createHeader } = require("./header.js");
const { handleKey } = require("./keys.js");
const { createPanes } = require("./panes.js");
const { snapTime } = require("./selection.js");
const { followTheme } = require("./theme.js");
const { createTimeline } = require("./timeline/timeline.js");
const { createTooltip } = require("./tooltip.js");
const { VIEWS } = require("./views/registry.js");

/** @typedef {import("./types.js").Page} Page */
/** @typedef {Pick<Page, "about" | "source">} Opened */

// Browsers refuse a page that rewrites its address at every move of the mouse.
const ADDRESS_MILLISECONDS = 200;

/**
 * Returns a function that has work done once more, however often it is called before that starts.
 * The page is busy until all such work is done.
 * @param {Set<unknown>} running @param {() => Promise<void>} work
 */
function coalesced(running, work) {
	let wanted = false;
	return async () => {
		wanted = true;
		if (running.has(work)) return;
		running.add(work);
		document.body.ariaBusy = "true";
		try {
			for (await null; wanted; ) {
				wanted = false;
				await work();
			}
		} finally {
			running.delete(work);
			document.body.ariaBusy = String(running.size > 0);
		}
	};
}

/**
 * A Page whose state is that of the address.
 * @param {Opened} opened
 * @param {string[]} views
 * @param {Page["tip"]} tip
 * @param {() => void} changed
 * @param {AbortSignal} signal
 */
function createPage({ about, source }, views, tip, changed, signal) {
	const read = () => readState(location.hash, about, views, source.served);
	const spell = () => spellState(page.state, about, views);
	let timer = 0;
	const flush = () => {
		clearTimeout(timer);
		if (timer) history.replaceState(null, "", spell());
		timer = 0;
	};
	/** @type {Page} */
	const page = {
		about,
		source,
		tip,
		state: read(),
		set(changes, replace = false) {
			if (!replace) flush();
			const before = spell();
			const own = Object.entries({ ...page.state.own, ...changes.own }).filter(
				([, value]) => value,
			);
			const state = { ...page.state, ...changes, own: Object.fromEntries(own) };
			const until = changes.until ?? ("time" in changes ? 0 : state.until);
			page.state = { ...state, time: snapTime(state.time, about), until };
			if (replace) timer = timer || setTimeout(flush, ADDRESS_MILLISECONDS);
			else if (spell() !== before) history.pushState(null, "", spell());
			changed();
		},
	};
	const follow = () => {
		clearTimeout(timer);
		timer = 0;
		page.state = read();
		changed();
	};
	addEventListener("popstate", follow, { signal });
	addEventListener("pointerup", flush, { signal });
	signal.addEventListener("abort", flush);
	return page;
}

/**
 * Replaces what the page shows, until the signal.
 * @param {Opened} opened
 * @param {ReturnType<typeof createHeader>} header
 * @param {AbortSignal} signal
 */
function show(opened, header, signal) {
	const views = VIEWS.filter((view) => view.applies?.(opened.about) ?? true);
	const tooltip = createTooltip();
	const page = createPage(
		opened,
		views.map(({ id }) => id),
		tooltip.show,
		refresh,
		signal,
	);
	const running = new Set();
	const controls = createControls(page);
	const panes = createPanes(page, views, controls.showFault);
	const timeline = createTimeline(page);
	const drawPanes = coalesced(running, panes.update);
	// A server answers in turn, and the timeline of the whole run would hold up a selected time.
	const firstPanes = page.state.time && drawPanes();
	const drawTimeline = coalesced(running, async () => {
		await firstPanes;
		await timeline.update();
	});
	function refresh() {
		if (signal.aborted) return;
		controls.update();
		timeline.showSelection();
		return Promise.all([drawPanes(), drawTimeline()]);
	}
	header.update(page.about, views);
	// Without samples, the timeline is most of what there is to see.
	document.body.style.setProperty("--usual-lanes", page.about.has.samples ? "33vh" : "46vh");
	document.body.replaceChildren(
		header.root,
		controls.root,
		timeline.root,
		...panes.parts,
		tooltip.root,
	);
	const observer = new ResizeObserver(refresh);
	observer.observe(panes.stage);
	signal.addEventListener("abort", () => observer.disconnect());
	addEventListener("themechange", refresh, { signal });
	addEventListener(
		"keydown",
		(event) => handleKey(event, { page, views, header, controls, panes, timeline }),
		{ signal },
	);
	const isInUse = () =>
		running.size > 0 || [timeline, controls, header].some((part) => part.isHeld());
	return { drawn: refresh(), isInUse };
}

async function main() {
	followTheme();
	const answers = document.getElementById("answers")?.textContent;
	const header = createHeader(!answers);
	document.body.ariaBusy = "true";
	document.body.replaceChildren(element("p", { className: "notice" }, "Reading the experiment…"));
	if (answers) show(await openEmbedded(answers), header, new AbortController().signal);
	else await followServer(header, (opened, signal) => show(opened, header, signal));
}

main().catch((error) => {
	document.body.replaceChildren(
		element("p", { className: "notice", attributes: { role: "alert" } }, error.message),
	);
	document.body.ariaBusy = "false";
});
