// The start of the page's one script. Each other file follows as a CommonJS module, in a call of
// defineModule() that the build writes.
"use strict";

/** @typedef {(require: (path: string) => unknown, module: {exports: unknown}) => void} Factory */

/** @type {Map<string, {factory: Factory, module?: {exports: unknown}}>} */
const definitions = new Map();

/* eslint no-unused-vars: ["error", { "varsIgnorePattern": "Module$" }] */

/** @param {string} path @param {Factory} factory */
function defineModule(path, factory) {
	definitions.set(path, { factory });
}

/** @param {string} path from the top of the source tree @returns {unknown} */
function loadModule(path) {
	const definition = definitions.get(path);
	if (!definition) throw new Error(`${path} is not in WEB_JS`);
	if (!definition.module) {
		definition.module = { exports: {} };
		definition.factory(
			(other) => loadModule(new URL(other, `file:///${path}`).pathname.slice(1)),
			definition.module,
		);
	}
	return definition.module.exports;
}
