// What the pointer does over the axis and the charts.
"use strict";

const { tickStep } = require("./axis.js");
const { moveSpan, roundStep, scaleSpan } = require("./spans.js");

/** @typedef {import("./types.js").Span} Span */
/** @typedef {import("./types.js").Scale} Scale */

const GRIP_PIXELS = 4;

/**
 * A round time near a point, so that commands stay short. Ticks attract it.
 * @param {number} time @param {Scale} scale
 */
function snap(time, scale) {
	const [from, to] = scale.range;
	const pixel = (to - from) / scale.width;
	const [tick, near] = [tickStep(scale), roundStep(pixel)].map(
		(step) => Math.round(time / step) * step,
	);
	return Math.min(Math.max(Math.abs(tick - time) <= 2 * pixel ? tick : near, from), to);
}

/**
 * Null if that is all time.
 * @param {Span} span @param {Span} range
 */
const zoomFor = (span, range) => (span[1] - span[0] < range[1] - range[0] ? span : null);

/**
 * @param {import("../types.js").Page} page
 * @param {HTMLElement[]} surfaces that start at the same x
 * @param {() => Scale} scaleNow
 * @param {ReturnType<typeof import("./lanes.js").createLanes>} lanes
 * @returns {() => boolean} whether the user is dragging
 */
function watchGestures(page, surfaces, scaleNow, lanes) {
	/** @type {{x: number, anchor: number, moved: boolean} | null} */
	let drag = null;

	/** @param {MouseEvent} event */
	function timeAt({ clientX }) {
		const { range, width } = scaleNow();
		return (
			range[0] +
			((clientX - surfaces[0].getBoundingClientRect().left) / width) * (range[1] - range[0])
		);
	}

	/**
	 * The other end of the selection, if the pointer is on one.
	 * @param {MouseEvent} event
	 */
	function gripped(event) {
		const { x } = scaleNow();
		const at =
			page.state.time?.findIndex(
				(end) => Math.abs(x(end) - x(timeAt(event))) <= GRIP_PIXELS,
			) ?? -1;
		return at < 0 ? undefined : page.state.time?.[1 - at];
	}

	/** @param {PointerEvent} event */
	function press(event) {
		if (event.button) return;
		drag = {
			x: event.clientX,
			anchor: gripped(event) ?? snap(timeAt(event), scaleNow()),
			moved: false,
		};
		/** @type {Element} */ (event.currentTarget).setPointerCapture(event.pointerId);
		if (document.activeElement?.matches("#controls *"))
			/** @type {HTMLElement} */ (document.activeElement).blur();
	}

	/** @param {PointerEvent} event */
	function move(event) {
		if (!drag) {
			/** @type {HTMLElement} */ (event.currentTarget).style.cursor =
				gripped(event) === undefined ? "" : "ew-resize";
			return page.tip(event, ...(lanes.rowAt(event)?.describe(timeAt(event)) ?? []));
		}
		const time = snap(timeAt(event), scaleNow());
		if ((!drag.moved && Math.abs(event.clientX - drag.x) < GRIP_PIXELS) || time === drag.anchor)
			return;
		page.tip(null);
		page.set({ time: [Math.min(time, drag.anchor), Math.max(time, drag.anchor)] }, drag.moved);
		drag.moved = true;
	}

	/** @param {PointerEvent} event */
	function release(event) {
		const clicked = drag && !drag.moved;
		const row = lanes.rowAt(event);
		drag = null;
		if (!clicked) return;
		if (row?.threads) return lanes.pick(row, event);
		const span = row?.spanAt?.(timeAt(event));
		const { range } = page.about;
		page.set({
			time: span ? [Math.max(span[0], range[0]), Math.min(span[1], range[1])] : null,
		});
	}

	/** @param {WheelEvent} event */
	function turn(event) {
		const { range, width } = scaleNow();
		const all = page.about.range;
		const sideways = event.shiftKey
			? event.deltaX + event.deltaY
			: Math.abs(event.deltaX) > Math.abs(event.deltaY)
				? event.deltaX
				: 0;
		const factor = 2 ** Math.max(-0.5, Math.min(event.deltaY / 100, 0.5));
		if (event.ctrlKey || event.metaKey)
			page.set({ zoom: zoomFor(scaleSpan(range, factor, timeAt(event), all), all) }, true);
		else if (sideways && page.state.zoom)
			page.set(
				{ zoom: moveSpan(range, (sideways / width) * (range[1] - range[0]), all) },
				true,
			);
		else return;
		event.preventDefault();
	}

	for (const surface of surfaces) {
		surface.onpointerdown = press;
		surface.onpointermove = move;
		surface.onpointerup = release;
		surface.onpointercancel = () => (drag = null);
		surface.onpointerleave = () => page.tip(null);
		surface.addEventListener("wheel", turn, { passive: false });
	}
	return () => drag !== null;
}

module.exports = { watchGestures, zoomFor };
