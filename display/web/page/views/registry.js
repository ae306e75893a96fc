// The views under the timeline, in the order of their tabs.
"use strict";

const { topDownView, bottomUpView } = require("./trees.js");

/** @type {import("../types.js").View[]} */
const VIEWS = [
	require("./summary.js").view,
	require("./flame.js").view,
	require("./functions.js").view,
	topDownView,
	bottomUpView,
	require("./callers.js").view,
	require("./code.js").view,
	require("./warmup.js").view,
	require("./platform.js").view,
	require("./compare.js").view,
];

module.exports = { VIEWS };
