// Asks the server for its list, and sends it files.
"use strict";

/**
 * @typedef {object} Experiment
 * @property {string} name
 * @property {boolean} packed
 * @property {string} [problem] why it can't be opened; the rest may then be missing
 * @property {string} [command]
 * @property {string} [host]
 * @property {number} [start] in seconds since 1970
 * @property {number} [seconds]
 * @property {number} [bytes]
 * @property {number} [parts]
 * @property {boolean} [recording]
 */

/** @typedef {{directory: string, max_upload: number, experiments: Experiment[]}} List */

const UNREACHABLE = "mx serve does not answer. If it was started again, open its new address.";

/** @param {string} path @param {Record<string, string>} [parameters] */
function addressOf(path, parameters = {}) {
	const token = new URLSearchParams(location.search).get("token") ?? "";
	return `${path}?${new URLSearchParams({ token, ...parameters })}`;
}

/** @returns {Promise<List>} */
async function fetchList() {
	const response = await fetch(addressOf("list")).catch(() => {
		throw new Error(UNREACHABLE);
	});
	const answer = await response.json();
	if (answer.error) throw new Error(answer.error);
	return answer;
}

/**
 * fetch() can't tell how much has been sent.
 * @param {File} file @param {(fraction: number) => void} onProgress @param {AbortSignal} signal
 * @returns {Promise<string>} the name of the new experiment
 */
function sendFile(file, onProgress, signal) {
	return new Promise((resolve, reject) => {
		const request = new XMLHttpRequest();
		request.open("PUT", addressOf("upload", { name: file.name }));
		request.responseType = "json";
		request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
		request.onload = () =>
			request.status === 201
				? resolve(request.response.name)
				: reject(new Error(request.response?.error ?? request.statusText));
		request.onerror = () =>
			reject(new Error("it can't be read as a file, or mx serve has ended"));
		request.onabort = () => reject(new Error("cancelled"));
		signal.onabort = () => request.abort();
		if (signal.aborted) reject(new Error("cancelled"));
		else request.send(file);
	});
}

/** @param {number} bytes */
function formatBytes(bytes) {
	const power = Math.min(Math.floor(Math.log2(bytes || 1) / 10), 4);
	const size = bytes / 1024 ** power;
	return `${size.toFixed(power && size < 10 ? 1 : 0)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

module.exports = { addressOf, fetchList, sendFile, formatBytes };
