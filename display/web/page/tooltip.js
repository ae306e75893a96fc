// The one tooltip, which stays beside the pointer and inside the window.
"use strict";

const { element } = require("./dom.js");

const GAP = 14;

function createTooltip() {
	const root = element("div", { id: "tooltip", hidden: true, attributes: { role: "tooltip" } });

	/** @param {number} at @param {number} size @param {number} room */
	const place = (at, size, room) =>
		`${Math.max(0, at + GAP + size < room ? at + GAP : at - GAP - size)}px`;

	/** @type {import("./types.js").Page["tip"]} */
	function show(at, ...content) {
		root.hidden = !at || !content.length;
		if (!at) return;
		root.replaceChildren(...content);
		root.style.left = place(at.clientX, root.offsetWidth, innerWidth);
		root.style.top = place(at.clientY, root.offsetHeight, innerHeight);
	}

	return { root, show };
}

module.exports = { createTooltip };
