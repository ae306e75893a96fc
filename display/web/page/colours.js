// The colours of the theme, for a canvas.
"use strict";

/**
 * A variable's value in the present theme.
 * @param {string} variable
 */
function colour(variable) {
	return getComputedStyle(document.documentElement).getPropertyValue(variable).trim();
}

module.exports = { colour };
