// Weighs the sets of stacks of display/web/stack-sets.h.
"use strict";

/**
 * @param {import("../types.js").Tree} tree
 * @returns {((runs: number[]) => number)[]} for each side, what gives the weight of a set
 */
function weighersOf(tree) {
	return tree.weights.map((weights) => {
		const before = new Float64Array(weights.length + 1);
		weights.forEach((weight, i) => (before[i + 1] = before[i] + weight));
		return (runs) => {
			let [sum, at] = [0, 0];
			for (let i = 0; i < runs.length; i += 2) {
				sum += before[at + runs[i] + runs[i + 1]] - before[at + runs[i]];
				at += runs[i] + runs[i + 1];
			}
			return sum;
		};
	});
}

module.exports = { weighersOf };
