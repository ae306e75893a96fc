// The scrolling list of rows. Only those in sight have a label and are drawn.
"use strict";

const { element, prepareCanvas } = require("../dom.js");
const { ticksOf } = require("./axis.js");

/** @typedef {import("./types.js").Row} Row */

/** What the user has unfolded and where the list was, which outlast an edition. */
const place = { unfolded: new Set(), cursor: "", anchor: "", scrolled: 0 };

/**
 * @param {import("../types.js").Page} page
 * @param {Row[]} rows
 * @param {Row} row
 * @param {{shiftKey: boolean, ctrlKey: boolean, metaKey?: boolean}} keys
 */
function pick(page, rows, row, { shiftKey, ctrlKey, metaKey }) {
	const had = new Set(page.state.threads);
	const anchor = rows.findIndex(({ key }) => key === place.anchor);
	const ends = [shiftKey && anchor >= 0 ? anchor : rows.indexOf(row), rows.indexOf(row)].sort(
		(a, b) => a - b,
	);
	const meant = new Set(rows.slice(ends[0], ends[1] + 1).flatMap((each) => each.threads ?? []));
	const adds = ctrlKey || metaKey;
	const lifts =
		[...meant].every((thread) => had.has(thread)) && (adds || had.size === meant.size);
	const threads = lifts
		? [...had].filter((thread) => !meant.has(thread))
		: [...new Set([...(adds ? had : []), ...meant])];
	if (!shiftKey) place.anchor = row.key;
	place.cursor = row.key;
	page.set({ threads: threads.length ? threads.sort((a, b) => a - b) : null });
}

/** @param {Row} row @param {number} top @param {boolean} picked */
function createLabel(row, top, picked) {
	const open = place.unfolded.has(row.key);
	const label = element(
		"div",
		{
			id: `row-${top}`,
			title: row.title ?? row.label,
			style: { top: `${top}px`, height: `${row.height}px` },
			attributes: { role: "treeitem", ...(row.members && { "aria-expanded": String(open) }) },
		},
		element("span", { className: "fold" }, row.members ? (open ? "▾" : "▸") : ""),
		element("span", { className: "name" }, row.label),
		element("span", { className: "muted" }, row.note ?? ""),
	);
	if (row.threads) label.ariaSelected = String(picked);
	label.classList.toggle("inner", Boolean(row.inner));
	label.classList.toggle("cursor", row.key === place.cursor);
	return label;
}

/** @param {import("../types.js").Page} page */
function createLanes(page) {
	const labels = element("div", { className: "labels" });
	const canvas = element("canvas");
	const plot = element("div", { className: "plot" }, canvas);
	const root = element(
		"div",
		{ id: "lanes", tabIndex: 0, ariaLabel: "Timeline", attributes: { role: "tree" } },
		labels,
		plot,
	);
	/** @type {{outer: Row[], rows: Row[], tops: number[], scale?: import("./types.js").Scale}} */
	let shown = { outer: [], rows: [], tops: [0] };

	/** @param {Row[]} outer @param {import("./types.js").Scale} [scale] */
	function show(outer, scale) {
		const rows = outer.flatMap((row) => [
			row,
			...((place.unfolded.has(row.key) && row.members?.()) || []),
		]);
		const tops = [0];
		for (const { height } of rows) tops.push(tops[tops.length - 1] + height);
		shown = { outer, rows, tops, scale };
		labels.style.height = plot.style.height = `${tops[rows.length]}px`;
		root.scrollTop = place.scrolled;
		draw();
	}

	function draw() {
		const { rows, tops, scale } = shown;
		if (!scale) return;
		const height = Math.min(root.clientHeight, tops[rows.length]);
		const context = prepareCanvas(canvas, scale.width, height);
		const picked = new Set(page.state.threads);
		context.fillStyle = scale.paint("--hover");
		for (const time of ticksOf(scale))
			context.fillRect(Math.round(scale.x(time)), 0, 1, height);
		const seen = rows.flatMap((row, i) => {
			const y = tops[i] - root.scrollTop;
			if (y >= height || y + row.height <= 0) return [];
			const isPicked = row.threads?.some((thread) => picked.has(thread)) ?? false;
			context.fillRect(0, y + row.height - 1, scale.width, 1);
			context.save();
			context.translate(0, y - 1);
			context.globalAlpha = row.threads && picked.size && !isPicked ? 0.35 : 1;
			row.draw(context);
			context.restore();
			if (row.key === place.cursor)
				root.setAttribute("aria-activedescendant", `row-${tops[i]}`);
			return [createLabel(row, tops[i], isPicked)];
		});
		labels.replaceChildren(...seen);
	}

	/** @param {{clientY: number}} event */
	function rowAt({ clientY }) {
		const y = clientY - labels.getBoundingClientRect().top;
		return clientY < root.getBoundingClientRect().top
			? undefined
			: shown.rows.find((_, i) => y < shown.tops[i + 1]);
	}

	/** @param {Row} row @param {boolean} open */
	function unfold(row, open) {
		place.unfolded[open ? "add" : "delete"](row.key);
		show(shown.outer, shown.scale);
	}

	/** @param {number} index */
	function goTo(index) {
		const { rows, tops } = shown;
		const at = Math.max(0, Math.min(index, rows.length - 1));
		place.cursor = rows[at]?.key ?? "";
		root.scrollTop = Math.max(
			Math.min(root.scrollTop, tops[at]),
			tops[at + 1] - root.clientHeight,
		);
		draw();
	}

	function focus() {
		root.focus();
		const at = shown.rows.findIndex(({ key }) => key === place.cursor);
		goTo(at < 0 ? shown.rows.findIndex((row) => row.threads) : at);
	}

	root.onscroll = () => {
		place.scrolled = root.scrollTop;
		draw();
	};
	labels.onpointerdown = (event) => {
		const row = rowAt(event);
		if (!row || event.button) return;
		if (row.members && (!row.threads || /** @type {Element} */ (event.target).matches(".fold")))
			unfold(row, !place.unfolded.has(row.key));
		else if (row.threads) pick(page, shown.rows, row, event);
	};
	// The mouse leaves the keys to the view below.
	root.onmousedown = (event) => event.preventDefault();
	root.onkeydown = (event) => {
		const at = shown.rows.findIndex(({ key }) => key === place.cursor);
		const row = shown.rows[at];
		/** @type {Record<string, number>} */
		const moves = {
			ArrowUp: at - 1,
			ArrowDown: at + 1,
			PageUp: at - 10,
			PageDown: at + 10,
			Home: 0,
			End: Infinity,
		};
		if (event.key in moves) goTo(moves[event.key]);
		else if (/^Arrow/.test(event.key)) row?.members && unfold(row, event.key === "ArrowRight");
		else if (event.key === "Enter" || event.key === " ")
			row?.threads &&
				pick(page, shown.rows, row, {
					shiftKey: event.shiftKey,
					ctrlKey: event.key === " ",
				});
		else if (event.key === "t" || event.key === "Escape") root.blur();
		else return;
		event.preventDefault();
	};

	/** @param {Row} row @param {MouseEvent} event */
	const pickRow = (row, event) => pick(page, shown.rows, row, event);

	return { root, plot, show, rowAt, focus, pick: pickRow };
}

module.exports = { createLanes };
