// Shows each edition of the server's: of a recording that has grown or been made anew, or after the
// server has closed the experiment.
"use strict";

const { openServed } = require("./served.js");

/** @typedef {Awaited<ReturnType<typeof openServed>>} Opened */
/** @typedef {{drawn: unknown, isInUse: () => boolean}} Shown */

const POLL_MILLISECONDS = 2000;
const FIELDS = "#time, #filter, .pane:not([hidden]) .find";

/** Notes the field that has the focus. The result gives that to its successor, once there is one. */
function noteFocus() {
	const fields = () =>
		/** @type {HTMLInputElement[]} */ (Array.from(document.querySelectorAll(FIELDS)));
	const old = fields().find((field) => field === document.activeElement);
	let typed = "";
	/** @param {KeyboardEvent} event */
	const keep = (event) => {
		if (document.activeElement !== document.body || event.ctrlKey || event.metaKey) return;
		if ([...event.key].length === 1) typed += event.key;
		event.stopPropagation();
	};
	// Until then, what is typed must not be taken for the page's keys.
	if (old) addEventListener("keydown", keep, true);
	/** @param {boolean} isLast */
	return (isLast) => {
		const field = old && fields().find(({ id }) => id === old.id);
		if (isLast) removeEventListener("keydown", keep, true);
		if (!field || document.activeElement !== document.body) return;
		field.focus();
		field.select();
		// Unlike setting the value, this counts as typing, so that Enter takes it.
		if (field.value !== old.value) document.execCommand("insertText", false, old.value);
		field.setSelectionRange(old.selectionStart, old.selectionEnd);
		if (typed) document.execCommand("insertText", false, typed);
	};
}

/**
 * Keeps the old picture until the new one is drawn, and then scrolls that as far.
 * @param {() => unknown} draw
 */
async function redraw(draw) {
	const parts = () =>
		Array.from(document.querySelectorAll(".pane:not([hidden]), .pane:not([hidden]) [class]"));
	const scrolled = parts()
		.filter((part) => part.scrollTop)
		.map(({ className, scrollTop }) => ({ className, scrollTop }));
	const replace = async () => {
		const refocus = noteFocus();
		const drawn = draw();
		refocus(false);
		await drawn;
		refocus(true);
		for (const { className, scrollTop } of scrolled)
			parts()
				.find((part) => part.className === className)
				?.scrollTo({ top: scrollTop });
	};
	const transition = /** @type {any} */ (document).startViewTransition?.(replace);
	// It is refused if the window is hidden or resized, which costs only a flicker.
	transition?.ready.catch(() => {});
	await (transition?.updateCallbackDone ?? replace());
}

/**
 * @param {ReturnType<typeof import("./header.js").createHeader>} header
 * @param {(opened: Opened, signal: AbortSignal) => Shown} show
 */
async function followServer(header, show) {
	let opened = await openServed(header.warn);
	let lifetime = new AbortController();
	let shown = show(opened, lifetime.signal);
	let wasLeft = false;
	let isLost = false;
	let typedAt = -Infinity;
	addEventListener("blur", () => (wasLeft = true));
	addEventListener("input", () => (typedAt = performance.now()));
	const isInUse = () => shown.isInUse() || performance.now() - typedAt < POLL_MILLISECONDS;
	/** A finished experiment is looked at when the user is back, who may have recorded again. */
	const isDue = () =>
		opened.about.live ? header.follows() : (wasLeft || isLost) && document.hasFocus();

	async function poll() {
		if (document.hidden || !isDue() || isInUse()) return;
		const next = await openServed(header.warn).catch((error) => header.announce(error.message));
		if (next && isLost) header.announce("");
		isLost = !next;
		if (isInUse()) return;
		wasLeft = false;
		if (next && next.about.edition !== opened.about.edition) return next;
	}
	async function nextEdition() {
		let isOutdated = false;
		let wake = () => {};
		opened.outdated.then(() => {
			isOutdated = true;
			wake();
		});
		for (;;) {
			await new Promise((end) => setTimeout((wake = () => end(null)), isOutdated ? 0 : POLL_MILLISECONDS));
			const next = await (isOutdated ? openServed(header.warn, true) : poll());
			if (next) return next;
		}
	}
	for (;;) {
		const next = await nextEdition();
		await redraw(() => {
			opened = next;
			lifetime.abort();
			lifetime = new AbortController();
			shown = show(next, lifetime.signal);
			return Promise.race([shown.drawn, next.outdated]);
		});
	}
}

module.exports = { followServer };
