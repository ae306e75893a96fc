// The views under the timeline, in the order of their tabs.
"use strict";

/** @type {import("../types.js").View[]} */
const VIEWS = [];

module.exports = { VIEWS };
