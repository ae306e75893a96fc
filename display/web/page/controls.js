// The switches and fields that hold for the timeline and all views.
"use strict";

const { MODES, readTime, readUntil, spellWantedTime } = require("./address.js");
const { element } = require("./dom.js");
const { formatDuration } = require("./format.js");
const { spellTime } = require("./selection.js");

/** @typedef {import("./types.js").Page} Page */

/** @type {Record<string, string>} */
const MODE_TITLES = {
	user: "The program's own stacks, as in its source",
	expert: "Also what the runtime does for it",
	machine: "The frames as the processor ran them",
};

/**
 * A field that shows a part of the state, and is left alone while that stays the same.
 * @param {{id: string, placeholder: string, ariaLabel?: string, hidden?: boolean}} properties
 * @param {(text: string) => void} enter
 */
function createField(properties, enter) {
	const input = element("input", { ...properties, spellcheck: false, autocomplete: "off" });
	let shown = "";
	let isEntered = true;
	input.onchange = () => {
		isEntered = true;
		enter(input.value.trim());
	};
	input.oninput = () => {
		isEntered = false;
		input.setCustomValidity("");
	};
	input.onkeydown = ({ key }) => {
		if (key !== "Escape") return;
		input.value = shown;
		input.setCustomValidity("");
		input.blur();
	};
	/** @param {string} text */
	const show = (text) => {
		if (text !== shown) input.value = shown = text;
	};
	const isBeingEdited = () =>
		document.activeElement === input && !(isEntered && input.validity.valid) && input.value !== shown;
	return { input, show, isBeingEdited };
}

/** @param {import("./types.js").About} about */
const timeLabel = ({ coarse: { span } }) => (span ? `Time, in steps of ${formatDuration(span)}` : "Time");

/** @param {Page} page */
function createTimeField(page) {
	const field = createField({ id: "time", placeholder: "all, or 2s-3.5s" }, (text) => {
		const time = readTime(text, page.about);
		if (time || /^(all)?$/i.test(text)) return page.set({ time, until: readUntil(text, page.about) });
		field.input.setCustomValidity(
			`Give times within ${spellTime(page.about.range)}, such as 2s-3.5s or 200ms-`,
		);
		field.input.reportValidity();
	});
	return field;
}

/** @param {Page} page */
function createSwitches(page) {
	const options = page.about.metrics.map(({ name, title }) =>
		element("option", { value: name }, title),
	);
	const metric = element(
		"select",
		{ id: "metric", ariaLabel: "Metric", title: "Metric" },
		...options,
	);
	const modes = MODES.map((mode) =>
		element(
			"button",
			{ title: `${MODE_TITLES[mode]} (m)`, onclick: () => page.set({ mode }) },
			mode,
		),
	);
	const mine = element("input", { id: "mine", type: "checkbox" });
	const log = element("input", { id: "log", type: "checkbox" });
	metric.onchange = () => page.set({ metric: metric.value });
	mine.onchange = () => page.set({ mine: mine.checked });
	log.onchange = () => page.set({ log: log.checked });
	const parts = [
		metric,
		element(
			"span",
			{
				id: "modes",
				className: "joined",
				ariaLabel: "View mode",
				attributes: { role: "group" },
			},
			...modes,
		),
		element(
			"label",
			{ title: "Charge libraries and runtimes to their callers (o)" },
			mine,
			"Only my code",
		),
		element("label", { title: "Logarithmic heights and bars (l)" }, log, "Log scale"),
	];
	// But for the scale, they are about samples.
	for (const part of parts.slice(0, -1)) part.hidden = !page.about.has.samples;
	function update() {
		metric.value = page.state.metric;
		mine.checked = page.state.mine;
		log.checked = page.state.log;
		modes.forEach((button, i) => (button.ariaPressed = String(MODES[i] === page.state.mode)));
	}
	return { parts, update };
}

/** @param {string} title @param {() => void} clear */
function createChip(title, clear) {
	const text = element("span");
	const root = element("button", { className: "chip", title, onclick: clear }, text, "×");
	/** @param {string | null} content */
	const show = (content) => {
		root.hidden = content === null;
		text.textContent = content;
	};
	return { root, show };
}

/** @param {Page} page */
function createControls(page) {
	const switches = createSwitches(page);
	const time = createTimeField(page);
	const filter = createField(
		{
			id: "filter",
			ariaLabel: "Filter",
			placeholder: 'Filter, such as FNAME("main") IN STACK',
			hidden: !page.source.served || !page.about.has.samples,
		},
		(text) => page.set({ filter: text }),
	);
	const fault = element("div", { id: "fault", hidden: true, attributes: { role: "alert" } });
	const span = createChip("Select all time (Escape)", () => page.set({ time: null }));
	const picked = createChip("Select all threads (Escape)", () => page.set({ threads: null }));
	const root = element(
		"div",
		{ id: "controls", className: "toolbar" },
		...switches.parts,
		element("label", {}, timeLabel(page.about), time.input),
		span.root,
		picked.root,
		filter.input,
		fault,
	);

	function update() {
		const { state, about } = page;
		const { threads } = state;
		switches.update();
		time.show(spellWantedTime(state));
		filter.show(state.filter);
		span.show(state.time && formatDuration(state.time[1] - state.time[0]));
		picked.show(
			threads &&
				(threads.length > 1 ? `${threads.length} threads` : about.threads[threads[0]].name),
		);
	}

	/** @param {Error & {fault?: number} | null} error of the selection */
	function showFault(error) {
		const at = error?.fault;
		fault.hidden = at === undefined;
		filter.input.setAttribute("aria-invalid", String(!fault.hidden));
		if (!error || at === undefined) return;
		const characters = [...page.state.filter];
		const before = characters.slice(Math.max(0, at - 60), at).join("");
		const after = characters.slice(at + 1, at + 60).join("");
		const place = element(
			"code",
			{},
			before,
			element("mark", {}, characters[at] ?? " "),
			after,
		);
		fault.replaceChildren(error.message, place);
	}

	const isHeld = () =>
		Boolean(document.activeElement?.matches("select:hover")) ||
		time.isBeingEdited() ||
		filter.isBeingEdited();
	return {
		root,
		update,
		showFault,
		isHeld,
		edit: () => (page.source.served ? filter : time).input.select(),
	};
}

module.exports = { createControls };
