// Takes files from the picker or a drop, sends them in turn, and shows how each is getting on.
"use strict";

const { element } = require("../../web/page/dom.js");
const { addressOf, formatBytes, sendFile } = require("./server.js");

class Uploads {
	/** @param {() => void} onArrival called when there is a new experiment */
	constructor(onArrival) {
		this.limit = 0;
		this.onArrival = onArrival;
		this.queue = Promise.resolve();
		this.picker = element("input", {
			type: "file",
			accept: ".zip",
			multiple: true,
			hidden: true,
		});
		this.picker.onchange = () => {
			this.take([...(this.picker.files ?? [])]);
			this.picker.value = "";
		};
		this.button = element("button", { onclick: () => this.picker.click() }, "Upload…");
		this.hint = element("span", { className: "muted" });
		this.list = element("ul", { ariaLive: "polite" });
		const zone = element("div", { className: "zone" }, this.button, this.hint, this.picker);
		this.element = element("section", { className: "uploads", hidden: true }, zone, this.list);
		this.acceptDrops();
	}

	/** @param {number} limit in bytes; 0 if the server takes none */
	setLimit(limit) {
		if (limit === this.limit) return;
		this.limit = limit;
		this.element.hidden = !limit;
		this.hint.replaceChildren(
			`or drop a packed experiment of up to ${formatBytes(limit)} on this page. To make one: `,
			element("code", {}, "mx archive --zip test.1.er"),
		);
	}

	acceptDrops() {
		/** @param {DragEvent} event @param {boolean} isOver */
		const mark = (event, isOver) => {
			if (!event.dataTransfer?.types.includes("Files")) return;
			event.preventDefault();
			this.element.classList.toggle("dropping", isOver);
		};
		document.ondragover = (event) => mark(event, true);
		document.ondragleave = (event) => mark(event, false);
		document.ondrop = (event) => {
			mark(event, false);
			if (this.limit) this.take([...(event.dataTransfer?.files ?? [])]);
		};
	}

	/** @param {File[]} files */
	take(files) {
		for (const file of files) {
			const controller = new AbortController();
			const progress = element("progress", { value: 0, ariaLabel: `Upload of ${file.name}` });
			const state = element("span", { className: "muted" }, "waiting");
			const cancel = element("button", { onclick: () => controller.abort() }, "Cancel");
			const item = element("li", {}, element("b", {}, file.name), progress, state, cancel);
			/** @param {number} fraction */
			const onProgress = (fraction) => {
				progress.value = fraction;
				state.textContent = `${formatBytes(fraction * file.size)} of ${formatBytes(file.size)}`;
				if (fraction < 1) return;
				progress.removeAttribute("value");
				state.textContent = "unpacking";
				cancel.remove();
			};
			this.list.append(item);
			this.queue = this.queue.then(() =>
				this.send(file, item, onProgress, controller.signal),
			);
		}
	}

	/**
	 * @param {File} file @param {HTMLElement} item which gets the outcome
	 * @param {(fraction: number) => void} onProgress @param {AbortSignal} signal
	 */
	async send(file, item, onProgress, signal) {
		const title = element("b", {}, file.name);
		try {
			if (file.size > this.limit)
				throw new Error(
					`it is larger than the limit of ${formatBytes(this.limit)}; mx serve --max-upload raises it`,
				);
			const name = await sendFile(file, onProgress, signal);
			item.replaceChildren(
				title,
				"is now",
				element("a", { href: addressOf("view", { open: name }) }, name),
			);
			this.onArrival();
		} catch (error) {
			const reason = /** @type {Error} */ (error).message;
			item.replaceChildren(
				title,
				element("span", { className: "failure" }, `was not added: ${reason}`),
			);
		}
	}
}

module.exports = { Uploads };
