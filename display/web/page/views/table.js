// A table of any length. Only the rows in sight have elements.
"use strict";

const { element } = require("../dom.js");
const { compare } = require("./measure.js");

const ROW_HEIGHT = 22;
const SPARE_ROWS = 6;

/**
 * @template R
 * @typedef {object} Column
 * @property {string} key
 * @property {string} title
 * @property {string} width as a track of a CSS grid
 * @property {(row: R, cell: HTMLElement) => (Node | string)[]} fill gives the content of a cell
 * @property {(row: R) => number | string} [value] by which a click on the heading sorts
 * @property {boolean} [numeric] it is set to the right, and sorts the largest first
 * @property {string} [help]
 */

/**
 * @template R
 * @typedef {object} Handlers
 * @property {(row: R) => void} [pick] the cursor was moved there
 * @property {(row: R) => void} [open] by Enter or a double click
 * @property {(order: string) => void} [sort] a column's key, after "-" if it is reversed
 * @property {(row: R, line: HTMLElement) => void} [decorate]
 */

/** @template R */
class Table {
	/** @param {string} label @param {Handlers<R>} handlers */
	constructor(label, handlers) {
		this.handlers = handlers;
		/** @type {Column<R>[]} */
		this.columns = [];
		/** @type {R[]} */
		this.rows = [];
		this.cursor = -1;
		/** @type {Map<number, HTMLElement>} */
		this.lines = new Map();
		this.head = element("div", { className: "grid-head", attributes: { role: "row" } });
		this.body = element("div", { className: "grid-body", attributes: { role: "rowgroup" } });
		this.root = element(
			"div",
			{ className: "grid", tabIndex: 0, attributes: { role: "grid", "aria-label": label } },
			this.head,
			this.body,
		);
		this.root.addEventListener("scroll", () => this.draw());
		this.body.addEventListener("click", (event) => {
			const index = this.indexAt(event);
			if (index < 0) return;
			if (event.detail === 2) handlers.open?.(this.rows[index]);
			else this.move(index);
		});
	}

	/**
	 * A control in a row has a meaning of its own.
	 * @param {MouseEvent} event
	 */
	indexAt({ target }) {
		const hit = /** @type {Element} */ (target).closest("button, .grid-row");
		return hit?.matches(".grid-row") ? Number(hit.getAttribute("aria-rowindex")) - 2 : -1;
	}

	/** @param {Column<R>[]} columns @param {R[]} rows @param {string} [order] as for sortRows() */
	show(columns, rows, order = "") {
		const focused = Array.from(this.head.children).findIndex((cell) =>
			cell.contains(document.activeElement),
		);
		this.columns = columns;
		this.rows = rows;
		this.root.style.setProperty("--columns", columns.map(({ width }) => width).join(" "));
		this.root.setAttribute("aria-rowcount", String(rows.length + 1));
		this.head.replaceChildren(...columns.map((column) => this.heading(column, order)));
		this.head.children[focused]?.querySelector("button")?.focus();
		this.body.style.height = `${rows.length * ROW_HEIGHT}px`;
		this.body.replaceChildren();
		this.lines.clear();
		this.draw();
	}

	/** @param {Column<R>} column @param {string} order */
	heading({ key, title, value, numeric = false, help = "" }, order) {
		const cell = element("div", {
			className: numeric ? "number" : "",
			title: help,
			attributes: { role: "columnheader" },
		});
		const { sort } = this.handlers;
		if (order === key || order === `-${key}`)
			cell.setAttribute(
				"aria-sort",
				numeric === (order === key) ? "descending" : "ascending",
			);
		cell.append(
			value && sort
				? element("button", { onclick: () => sort(order === key ? `-${key}` : key) }, title)
				: title,
		);
		return cell;
	}

	draw() {
		const { scrollTop, clientHeight } = this.root;
		const first = Math.max(Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS, 0);
		const last = Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + SPARE_ROWS;
		for (const [index, line] of this.lines) {
			if (index >= first && index <= last) continue;
			line.remove();
			this.lines.delete(index);
		}
		for (let index = Math.min(last, this.rows.length - 1); index >= first; index--) {
			const line = this.lines.get(index) ?? this.line(index);
			if (!line.parentNode) this.body.insertBefore(line, this.lines.get(index + 1) ?? null);
			this.lines.set(index, line);
			line.setAttribute("aria-selected", String(index === this.cursor));
		}
	}

	/** @param {number} index */
	line(index) {
		const row = this.rows[index];
		const line = element("div", {
			className: "grid-row",
			style: { top: `${index * ROW_HEIGHT}px` },
			attributes: { role: "row", "aria-rowindex": String(index + 2) },
		});
		for (const { key, numeric, fill } of this.columns) {
			const cell = element("div", {
				className: numeric ? "number" : "",
				attributes: { role: "gridcell", "data-column": key },
			});
			cell.append(...fill(row, cell));
			line.append(cell);
		}
		this.handlers.decorate?.(row, line);
		return line;
	}

	/**
	 * Puts the cursor on a row, or on none with -1.
	 * @param {number} index
	 */
	mark(index) {
		this.cursor = index;
		this.draw();
	}

	/**
	 * Scrolls the cursor into sight.
	 * @param {boolean} [centred] even if it is in sight
	 */
	reveal(centred = false) {
		const top = Math.max(this.cursor, 0) * ROW_HEIGHT;
		const room = this.root.clientHeight - this.head.offsetHeight - ROW_HEIGHT;
		const nearest = Math.min(Math.max(this.root.scrollTop, top - room), top);
		const isFar = Math.abs(nearest - this.root.scrollTop) > 2 * ROW_HEIGHT;
		this.root.scrollTop = centred || isFar ? top - room / 2 : nearest;
		this.draw();
	}

	/**
	 * As the user does.
	 * @param {number} index
	 */
	move(index) {
		if (!this.rows.length) return;
		this.cursor = Math.min(Math.max(index, 0), this.rows.length - 1);
		this.reveal();
		this.handlers.pick?.(this.rows[this.cursor]);
	}

	/** @param {KeyboardEvent} event */
	key({ key }) {
		const screen = Math.max(Math.floor(this.root.clientHeight / ROW_HEIGHT) - 2, 1);
		const step = new Map([
			["ArrowDown", 1],
			["ArrowUp", -1],
			["PageDown", screen],
			["PageUp", -screen],
			["End", Infinity],
			["Home", -Infinity],
		]).get(key);
		if (step) this.move(this.cursor + step);
		else if (key === "Enter" && this.cursor >= 0) this.handlers.open?.(this.rows[this.cursor]);
		else return false;
		return true;
	}
}

/**
 * Equal rows keep their order.
 * @template R
 * @param {R[]} rows
 * @param {Column<R>[]} columns
 * @param {string} order a column's key, after "-" for the reverse of its usual order
 */
function sortRows(rows, columns, order) {
	const { value, numeric = false } =
		columns.find(({ key }) => key === order.replace(/^-/, "")) ?? {};
	if (!value) return rows;
	const sign = numeric === order.startsWith("-") ? 1 : -1;
	return rows
		.map((row) => ({ row, value: value(row) }))
		.sort((a, b) => sign * compare(a.value, b.value))
		.map(({ row }) => row);
}

module.exports = { Table, sortRows };
