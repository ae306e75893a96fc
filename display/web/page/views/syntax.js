// Colours a line of C, C++, Java, Python or the like, as far as the line alone tells.
"use strict";

const { element } = require("../dom.js");

const LONGEST = 2000;
const KEYWORDS =
	"and as assert async await break case catch class const continue def default do elif else enum " +
	"except extends final finally fn for from goto if implements import in inline instanceof lambda " +
	"let match new not or private protected public raise return sizeof static struct switch " +
	"synchronized template throw throws try typedef while with yield";

const LITERAL = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\b\d[\w.]*/.source;
const KEYWORD = `\\b(?:${KEYWORDS.replace(/ /g, "|")})\\b`;
const HASH_COMMENTS = new RegExp(`(#.*)|(${LITERAL})|(${KEYWORD})`, "g");
const SLASH_COMMENTS = new RegExp(
	`(//.*|/\\*.*?(?:\\*/|$)|^\\s+\\*(?:[ /].*|$))|(${LITERAL})|(${KEYWORD}|^\\s*#\\w+)`,
	"g",
);

/** @param {string} text @param {string} file @returns {(Node | string)[]} */
function highlight(text, file) {
	const pattern = /\.(py|pyx|pxd|rb|sh)\b/.test(file) ? HASH_COMMENTS : SLASH_COMMENTS;
	const parts = [];
	let end = 0;
	for (const match of text.slice(0, LONGEST).matchAll(pattern)) {
		const className = match[1] ? "comment" : match[2] ? "literal" : "keyword";
		parts.push(text.slice(end, match.index), element("span", { className }, match[0]));
		end = (match.index ?? 0) + match[0].length;
	}
	return [...parts, text.slice(end)];
}

module.exports = { highlight };
