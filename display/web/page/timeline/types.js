// What the parts of the timeline know of each other.
"use strict";

/** @typedef {[number, number]} Span from, and up to but without */

/**
 * @typedef {object} Scale
 * @property {Span} range the time that is shown
 * @property {number} width in pixels
 * @property {(time: number) => number} x
 * @property {(share: number) => number} lift from a share of a row's top to a share of its height
 * @property {(variable: string) => string} paint
 */

/**
 * A line of the timeline.
 * @typedef {object} Row
 * @property {string} key the same for the same row, whatever the state
 * @property {number} height
 * @property {string} label
 * @property {string} [note] beside the label
 * @property {string} [title] about the label
 * @property {number[]} [threads] that a click picks
 * @property {() => Row[]} [members] that it unfolds to
 * @property {boolean} [inner] it is one of those
 * @property {(context: CanvasRenderingContext2D) => void} draw from the top left corner
 * @property {(time: number) => (Node | string)[]} describe for the tooltip
 * @property {(time: number) => Span | null} [spanAt] what a click selects
 */

module.exports = {};
