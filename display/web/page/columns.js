// Opens what display/web/column.h has packed.
"use strict";

/** @param {string} text deflated, in Base64 */
async function inflate(text) {
	const binary = atob(text);
	const packed = new Uint8Array(binary.length);
	for (let i = 0; i < binary.length; i++) packed[i] = binary.charCodeAt(i);
	// The compiler's own list of the browser's classes lacks this one.
	const opener = new /** @type {any} */ (window).DecompressionStream("deflate");
	// One large write is opened much faster than the small ones of a Blob's stream.
	const writer = opener.writable.getWriter();
	const [bytes] = await Promise.all([
		new Response(opener.readable).arrayBuffer(),
		writer.write(packed),
		writer.close(),
	]);
	return new Uint8Array(bytes);
}

/**
 * The numbers of a column.
 * @param {string} text
 */
async function unpack(text) {
	const bytes = await inflate(text);
	let count = 0;
	for (let at = 0; at < bytes.length; at++) if (bytes[at] < 0x80) count++;
	const numbers = new Float64Array(count);
	for (let i = 0, at = 0; i < count; i++) {
		let number = 0;
		let scale = 1;
		for (; bytes[at] >= 0x80; scale *= 0x80) number += (bytes[at++] & 0x7f) * scale;
		numbers[i] = number + bytes[at++] * scale;
	}
	return numbers;
}

/** @param {string} text @returns {Promise<any>} */
async function unpackJson(text) {
	return JSON.parse(new TextDecoder().decode(await inflate(text)));
}

module.exports = { unpack, unpackJson };
