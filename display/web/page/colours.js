// The names and colours of what the page tells apart. The orders are those of the C enumerations.
"use strict";

/** @typedef {{title: string, variable: string}} Kind */

/** @param {[string, string][]} rows @returns {Kind[]} */
const kinds = (rows) => rows.map(([title, variable]) => ({ title, variable }));

/** MxCategory */
const CATEGORIES = kinds([
	["Other", "--other"],
	["Native", "--native"],
	["Java or Python", "--managed"],
	["Generated", "--generated"],
	["Runtime", "--vm"],
	["Kernel", "--kernel"],
]);

/** MxShownTier */
const TIERS = kinds([
	["Not Java", "--other"],
	["Interpreter", "--interpreter"],
	["C1", "--c1"],
	["C2", "--c2"],
	["Inlined by C1", "--c1-inlined"],
	["Inlined by C2", "--c2-inlined"],
]);

/** MxWorkKind, and then what display/web/tracks.c adds */
const WORK = kinds([
	["Interpreter", "--interpreter"],
	["C1", "--c1"],
	["C2", "--c2"],
	["Native", "--native"],
	["Compiler", "--compiler"],
	["GC", "--gc"],
	["VM", "--vm"],
	["Unsampled", "--other"],
	["Python", "--managed"],
	["Kernel", "--kernel"],
]);

/** Of the machine. */
const RESOURCES = new Map([
	["cpu", { title: "the CPUs", variable: "--native" }],
	["memory", { title: "memory", variable: "--compiler" }],
	["disk", { title: "the disks", variable: "--kernel" }],
	["network", { title: "the network", variable: "--vm" }],
	["cgroup", { title: "the cgroup", variable: "--gc" }],
	["hardware", { title: "the hardware", variable: "--generated" }],
]);

/**
 * A variable's value in the present theme, for a canvas.
 * @param {string} variable
 */
function colour(variable) {
	return getComputedStyle(document.documentElement).getPropertyValue(variable).trim();
}

module.exports = { CATEGORIES, TIERS, WORK, RESOURCES, colour };
