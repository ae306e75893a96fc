// The table of experiments: sorted, searched, and ticked for a comparison.
"use strict";

const { element } = require("../../web/page/dom.js");
const { formatDuration } = require("../../web/page/format.js");
const { addressOf, formatBytes } = require("./server.js");

/** @typedef {import("./server.js").Experiment} Experiment */
/** @typedef {"name" | "command" | "start" | "seconds" | "bytes"} Key */

/** @type {[Key, string][]} */
const COLUMNS = [
	["name", "Experiment"],
	["command", "Command"],
	["start", "Started"],
	["seconds", "Length"],
	["bytes", "Size"],
];

/** @param {Experiment} experiment @returns {Record<Exclude<Key, "name">, string>} */
function textsOf({ problem, command, start, seconds, bytes }) {
	/** @type {Intl.DateTimeFormatOptions} */
	const style = { dateStyle: "medium", timeStyle: "short" };
	return {
		command: problem ?? command ?? "",
		start: start ? new Date(start * 1e3).toLocaleString(undefined, style) : "",
		seconds: seconds ? formatDuration(seconds * 1e9) : "",
		bytes: bytes ? formatBytes(bytes) : "",
	};
}

/**
 * Leaves equal text alone, since the user may have selected it.
 * @param {Node} node @param {string} text
 */
function setText(node, text) {
	if (node.textContent !== text) node.textContent = text;
}

class Row {
	/** @param {Experiment} experiment @param {() => void} onTick */
	constructor(experiment, onTick) {
		const { name } = experiment;
		this.experiment = experiment;
		this.box = element("input", {
			type: "checkbox",
			onchange: onTick,
			ariaLabel: `Compare ${name}`,
		});
		this.link = element("a", { href: addressOf("view", { open: name }), title: name }, name);
		this.badge = element("span", { className: "badge" });
		this.cells = COLUMNS.map(([className]) => element("td", { className }));
		this.cells[0].append(element("div", {}, this.link, this.badge));
		this.element = element("tr", {}, element("td", {}, this.box), ...this.cells);
	}

	/** @param {Experiment} experiment */
	update(experiment) {
		const { problem, recording, packed, parts = 1, host } = experiment;
		const texts = textsOf(experiment);
		this.experiment = experiment;
		COLUMNS.forEach(([key], index) => key === "name" || setText(this.cells[index], texts[key]));
		this.cells[1].title = host ? `${texts.command}\non ${host}` : texts.command;
		setText(
			this.badge,
			recording ? "recording" : packed ? "packed" : parts > 1 ? `${parts} runs` : "",
		);
		this.element.classList.toggle("recording", !!recording);
		this.element.classList.toggle("problem", !!problem);
		this.box.disabled = !!problem;
	}
}

class Table {
	/** @param {() => void} onChoice called when `chosen` has changed */
	constructor(onChoice) {
		/** @type {Map<string, Row>} */
		this.rows = new Map();
		/** @type {string[]} the baseline first */
		this.chosen = [];
		/** @type {Key} */
		this.key = "start";
		this.descending = true;
		this.search = "";
		this.onChoice = onChoice;
		this.headings = COLUMNS.map(([key, title]) =>
			element(
				"th",
				{ className: key },
				element("button", { onclick: () => this.sortBy(key) }, title),
			),
		);
		this.body = element("tbody");
		const head = element(
			"tr",
			{},
			element("th", { className: "tick", ariaLabel: "Compare" }),
			...this.headings,
		);
		this.element = element("table", {}, element("thead", {}, head), this.body);
	}

	/** @param {Experiment[]} experiments */
	show(experiments) {
		const old = this.rows;
		this.rows = new Map();
		for (const experiment of experiments) {
			const row =
				old.get(experiment.name) ?? new Row(experiment, () => this.tick(experiment.name));
			row.update(experiment);
			this.rows.set(experiment.name, row);
		}
		this.choose(this.chosen.filter((name) => this.rows.has(name)));
		this.arrange();
	}

	/** @param {string} name */
	tick(name) {
		const others = this.chosen.filter((each) => each !== name);
		this.choose(others.length < this.chosen.length ? others : [...others.slice(0, 1), name]);
	}

	/** @param {string[]} names */
	choose(names) {
		this.chosen = names;
		for (const [name, row] of this.rows) {
			row.box.checked = names.includes(name);
			row.element.classList.toggle("chosen", row.box.checked);
		}
		this.onChoice();
	}

	/** @param {Key} key */
	sortBy(key) {
		this.descending = key === this.key ? !this.descending : key !== "name" && key !== "command";
		this.key = key;
		this.arrange();
	}

	/** Moves rows only if the order has changed, since moving one takes the focus from it. */
	arrange() {
		const { compare } = new Intl.Collator(undefined, { numeric: true });
		const sought = this.search.toLowerCase();
		const shown = [...this.rows.values()]
			.filter(({ experiment }) =>
				`${experiment.name} ${experiment.command ?? ""}`.toLowerCase().includes(sought),
			)
			.sort(({ experiment: first }, { experiment: second }) => {
				const [a, b] = [first[this.key] ?? 0, second[this.key] ?? 0];
				const order =
					typeof a === "number" && typeof b === "number"
						? a - b
						: compare(`${a}`, `${b}`);
				return (this.descending ? -order : order) || compare(first.name, second.name);
			})
			.map((row) => row.element);
		const focused = document.activeElement;
		if (
			shown.length !== this.body.rows.length ||
			shown.some((row, index) => row !== this.body.rows[index])
		) {
			this.body.replaceChildren(...shown);
			if (focused instanceof HTMLElement) focused.focus();
		}
		const direction = this.descending ? "descending" : "ascending";
		COLUMNS.forEach(
			([key], index) =>
				(this.headings[index].ariaSort = key === this.key ? direction : "none"),
		);
	}

	/** The row that has the focus. */
	focused() {
		return [...this.rows.values()].find((row) => row.element.contains(document.activeElement));
	}

	/** @param {number} step 1 for the next row, -1 for the one before */
	moveFocus(step) {
		const shown = [...this.body.rows];
		const index = shown.findIndex((row) => row.contains(document.activeElement));
		shown[index < 0 ? 0 : index + step]?.querySelector("a")?.focus();
	}
}

module.exports = { Table };
