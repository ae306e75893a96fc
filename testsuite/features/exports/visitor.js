// Uses a flame graph as a person would, and leaves what it saw in the picture's description.
/* eslint-env browser */
'use strict';

(() => {
	const boxes = Array.from(document.querySelectorAll('#graph svg'));
	const nameOf = (box) => box.firstChild.textContent.split('\n')[0];
	const point = (type, name) =>
		boxes
			.find((box) => nameOf(box) === name)
			.querySelector('rect')
			.dispatchEvent(new MouseEvent(type, { bubbles: true }));
	const width = (box) => box.querySelector('rect').getBoundingClientRect().width;
	const widths = () =>
		boxes
			.filter((box) => !box.classList.contains('thin'))
			.map((box) => `${nameOf(box)}=${Math.round((100 * width(box)) / width(boxes[0]))}`)
			.join(' ');
	const search = (text) => {
		const input = document.querySelector('input');
		input.value = text;
		input.dispatchEvent(new Event('input'));
		return `${document.querySelectorAll('.match').length}: ${document.querySelector('output').textContent}`;
	};

	const seen = [widths()];
	point('mouseover', 'solve');
	seen.push(document.querySelector('#status').textContent);
	point('click', 'solve');
	seen.push(widths(), search('^SOLVE$'), search('spin|idle'), search('f(int'));
	window.dispatchEvent(new KeyboardEvent('keydown', { key: 'Escape' }));
	seen.push(widths());
	const description = document.createElementNS('http://www.w3.org/2000/svg', 'desc');
	description.textContent = seen.map((line) => `\nsaw ${line}`).join('') + '\n';
	document.documentElement.append(description);
})();
