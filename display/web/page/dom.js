// Builds elements. Names are only ever added as text, so markup in them stays text.
"use strict";

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[T], "style" | "attributes">> & {attributes?: Record<string, string>, style?: Partial<CSSStyleDeclaration>}} [properties]
 * @param {(Node | string)[]} children
 */
function element(tag, properties = {}, ...children) {
	const { attributes = {}, style = {}, ...rest } = properties;
	const made = document.createElement(tag);
	Object.assign(made, rest);
	for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
	Object.assign(made.style, style);
	made.append(...children);
	return made;
}

/**
 * Sizes and clears a canvas, and returns a context that draws sharply in CSS pixels.
 * @param {HTMLCanvasElement} canvas @param {number} width @param {number} height
 */
function prepareCanvas(canvas, width, height) {
	canvas.width = Math.round(width * devicePixelRatio);
	canvas.height = Math.round(height * devicePixelRatio);
	canvas.style.width = `${width}px`;
	canvas.style.height = `${height}px`;
	const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
	context.scale(devicePixelRatio, devicePixelRatio);
	context.font = `11px ${getComputedStyle(document.body).fontFamily}`;
	context.textBaseline = "middle";
	return context;
}

/** @param {string} variable of theme.css, such as "--c2" */
function swatch(variable) {
	return element("span", { className: "swatch", style: { background: `var(${variable})` } });
}

module.exports = { element, prepareCanvas, swatch };
