// Zooms and searches the flame graph that it is part of.
/* eslint-env browser */
'use strict';

/**
 * @typedef {object} Frame
 * @property {SVGSVGElement} box
 * @property {string[]} tooltip The name, then the numbers.
 * @property {number} depth
 * @property {number} start
 * @property {number} width In the unit of the metric, as the start is.
 */

(() => {
	const picture = /** @type {SVGSVGElement} */ (document.querySelector('svg'));
	const graph = /** @type {SVGElement} */ (picture.querySelector('#graph'));
	const status = /** @type {SVGElement} */ (picture.querySelector('#status'));
	const { row, minBox, minLabel, omitted } = Object.fromEntries(
		Object.entries(graph.dataset).map(([key, value]) => [key, Number(value)]),
	);

	/** @type {Frame[]} In preorder. */
	const frames = Array.from(graph.querySelectorAll('svg'), (box) => ({
		box,
		tooltip: String(box.firstChild?.textContent).split('\n'),
		depth: Number(box.getAttribute('y')) / row,
		start: Number(box.dataset.s),
		width: Number(box.dataset.w),
	}));
	const byBox = new Map(frames.map((frame) => [/** @type {Element} */ (frame.box), frame]));
	const root = frames[0];
	const hint = 'Click a frame to zoom, and press Escape to go back.';
	const top = Number(graph.getAttribute('y'));

	/** @param {Frame} focus */
	function zoom(focus) {
		let rows = 1;
		for (const { box, depth, start, width } of frames) {
			const left = Math.max(0, (start - focus.start) / focus.width);
			const share = Math.min(1, (start + width - focus.start) / focus.width) - left;
			box.classList.toggle('thin', share < minBox);
			if (share < minBox) continue;
			box.classList.toggle('narrow', share < minLabel);
			box.classList.toggle('caller', depth < focus.depth);
			box.setAttribute('x', `${100 * left}%`);
			box.setAttribute('width', `${100 * share}%`);
			rows = Math.max(rows, depth + 1);
		}
		picture.setAttribute('height', String(top + (rows + 1) * row));
	}

	/**
	 * @param {string} text A regular expression, or failing that, part of a name.
	 * @returns {(name: string) => boolean}
	 */
	function matcher(text) {
		const has = (/** @type {string} */ name) => name.toLowerCase().includes(text.toLowerCase());
		try {
			const pattern = new RegExp(text, 'i');
			return (name) => has(name) || pattern.test(name);
		} catch {
			return has;
		}
	}

	/**
	 * @param {string} text
	 * @returns {string} The share of the stacks that have a match.
	 */
	function search(text) {
		const matches = matcher(text);
		let covered = 0;
		let end = 0;
		for (const frame of frames.slice(1)) {
			const found = text !== '' && matches(frame.tooltip[0]);
			frame.box.classList.toggle('match', found);
			if (found && frame.start >= end) {
				covered += frame.width;
				end = frame.start + frame.width;
			}
		}
		graph.classList.toggle('searching', text !== '');
		const percent = ((100 * covered) / (root.width || 1)).toFixed(2);
		return text && `${omitted ? 'At least ' : ''}${percent} % matched`;
	}

	/** @param {Event} event */
	function frameAt(event) {
		const box = /** @type {Element} */ (event.target).closest('svg');
		return box && byBox.get(box);
	}

	/** @param {string} name */
	const html = (name) => document.createElementNS('http://www.w3.org/1999/xhtml', name);
	const input = /** @type {HTMLInputElement} */ (html('input'));
	const result = html('output');
	input.type = 'search';
	input.placeholder = 'Search (press /)';
	input.setAttribute('aria-label', 'Search for functions');
	input.addEventListener('input', () => (result.textContent = search(input.value)));
	picture.querySelector('#controls')?.appendChild(html('div')).append(result, input);

	status.textContent = hint;
	picture.addEventListener('mouseover', (event) => {
		status.textContent = frameAt(event)?.tooltip.join(' \u00b7 ') ?? hint;
	});
	graph.addEventListener('click', (event) => {
		const frame = frameAt(event);
		if (frame?.width) zoom(frame);
	});
	window.addEventListener('keydown', (event) => {
		const findKey = event.key === 'f' && (event.ctrlKey || event.metaKey);
		if (findKey || (event.key === '/' && event.target !== input)) {
			event.preventDefault();
			input.focus();
		} else if (event.key === 'Escape' && root.width) {
			input.value = result.textContent = search('');
			zoom(root);
		}
	});
})();
