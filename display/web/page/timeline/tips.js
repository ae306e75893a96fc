// The lines of the timeline's tooltips.
"use strict";

const { element, swatch } = require("../dom.js");

/** @param {string} title @param {string} when */
function heading(title, when) {
	return element(
		"div",
		{ className: "line" },
		element("b", {}, title),
		element("span", { className: "muted" }, when),
	);
}

/** @param {string | null} variable of its colour @param {string} name @param {string} value */
function line(variable, name, value) {
	const label = element("span", {}, ...(variable ? [swatch(variable)] : []), name);
	return element("div", { className: "line" }, label, element("span", {}, value));
}

module.exports = { heading, line };
