// A method's way through the tiers, as a strip over the run with a bar for each compilation.
"use strict";

const { element } = require("../dom.js");
const { formatAmount } = require("../format.js");
const { TIME } = require("./summary.js");
const { tipTable } = require("./tip.js");
const { workOf } = require("./warmup-data.js");

/** @typedef {import("../types.js").Page} Page */
/**
 * Installed, given up, tier, class of work, OSR, and the trap if it was deoptimised.
 * @typedef {[number, number | null, number, string, boolean, string | null]} Compilation
 */

/** @param {Compilation} compilation */
function fate([, until, , , , trap]) {
	if (until === null) return "";
	const cause = trap === null ? "replaced" : `deoptimised${trap && ` by ${trap}`}`;
	return `${cause} at ${formatAmount(until, TIME)}`;
}

/**
 * @param {Page} page
 * @param {Compilation[]} history
 */
function drawTiers(page, history) {
	const [from, to] = page.about.range;
	/** @param {number} time */
	const place = (time) => Math.min(Math.max((100 * (time - from)) / (to - from), 0), 100);
	/** @param {string} key */
	const colour = (key) => workOf(page.about).find((kind) => kind.key === key)?.variable;
	const facts = history.map((each) => ({
		title: `Tier ${each[2]}${each[4] ? ", OSR" : ""}`,
		variable: colour(each[3]),
		cells: [formatAmount(each[0], TIME), fate(each)],
	}));
	return element(
		"div",
		{
			className: "tiers",
			attributes: { role: "img", "aria-label": `${history.length} compilations` },
			onmousemove: (event) =>
				page.tip(event, facts.length ? tipTable(facts) : "It has no code of its own"),
			onmouseleave: () => page.tip(null),
		},
		...history.map(([start, until, , key, , trap]) =>
			element("div", {
				className: trap === null ? key : `${key} deoptimized`,
				style: {
					left: `${place(start)}%`,
					width: `${place(until ?? to) - place(start)}%`,
					background: `var(${colour(key)})`,
				},
			}),
		),
	);
}

module.exports = { drawTiers };
