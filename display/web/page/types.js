// What the parts of the page know of each other. Times are nanoseconds, as are weights of time.
"use strict";

/**
 * Which samples count, and how their stacks are shown.
 * @typedef {object} Selection
 * @property {[number, number] | null} time from, and up to but without
 * @property {number[] | null} threads indexes into About.threads, in order; null is all
 * @property {string} filter an expression, or ""; only when served
 * @property {string} mode user, expert or machine
 * @property {boolean} mine only my code
 * @property {string} metric the name of one of About.metrics
 */

/**
 * @typedef {object} Presentation
 * @property {string} view the id of the one that is shown
 * @property {boolean} log the scale is logarithmic
 * @property {number} until the end of the selected time while a recording is short of it, or 0
 * @property {[number, number] | null} zoom the time that the timeline shows
 * @property {string} focus the name of the function that the views are about, or ""
 * @property {Record<string, string>} own what else views keep, such as a search; "" removes a key
 */

/** @typedef {Selection & Presentation} State All of it is in the URL. Never changed in place. */

/**
 * @typedef {object} Metric
 * @property {string} name such as totalcpu
 * @property {string} title
 * @property {string} unit "ns", "bytes", or another word
 * @property {number[]} events the indexes of the metrics whose samples it counts
 */

/**
 * A class of functions, samples or the like: its title, the variable of its colour, and what the
 * reports call it.
 * @typedef {{title: string, variable: string, key?: string}} Kind
 */

/**
 * @typedef {object} Classes
 * @property {Kind[]} categories of functions
 * @property {Kind[]} tiers of Java frames
 * @property {Kind[]} work of CPU time
 * @property {Kind[]} events by the index of their metric
 * @property {number} cpu the event that is CPU time
 * @property {number[]} states the events that a thread's elapsed time consists of, from the bottom
 */

/**
 * @typedef {object} Thread
 * @property {string} name
 * @property {string} pool the name that it shares with its like
 * @property {number} number in its experiment
 * @property {number} experiment from 1
 * @property {number} tid
 * @property {number} process an index into About.processes
 * @property {number} start
 * @property {number} end
 */

/**
 * @typedef {object} About
 * @property {string} edition differs once the experiments were read again; so may all indexes
 * @property {string} title
 * @property {string[]} words the arguments of mx display that come before the page's own
 * @property {string[]} paths those that come last
 * @property {string} command that was recorded
 * @property {string} run differs once they were recorded again
 * @property {boolean} live it is unfinished, and may grow
 * @property {boolean} recording a recorder on this machine is writing it
 * @property {[number, number]} range of time
 * @property {string[]} sides their names if several are compared, the baseline first; else one
 * @property {{time: boolean, threads: boolean}} baselineOwns side 0 ignores these of a Selection
 * @property {boolean} varies which samples the page has depends on the view mode and only my code
 * @property {{step: number, span: number, byThread: boolean}} coarse as MxCoarseness
 * @property {Metric[]} metrics
 * @property {Classes} classes
 * @property {Thread[]} threads
 * @property {{name: string, pid: number}[]} processes
 * @property {{jvm: boolean, platform: boolean, samples: boolean}} has
 * @property {{mode: string, mine: boolean, metric: string}} start the settings at first
 * @property {string[]} warnings
 */

/**
 * @typedef {object} Func
 * @property {string} name as mx display prints it
 * @property {string} brief without parameters
 * @property {string} object the name of its load object, or ""
 * @property {string} module its package, its file or else its object
 * @property {Kind} category
 * @property {boolean} isUnnamed it stands for code without symbols
 */

/**
 * The selected stacks, weighed by the selected metric. Nodes are in preorder: node 0 is <Total>, a
 * subtree is the range from a node to node + size[node], and a parent comes before its children.
 * Every other node has weight on some side. Siblings are distinct functions, in no useful order.
 * @typedef {object} Tree
 * @property {number} count
 * @property {Uint32Array} func an index into functions, which is also the function's number in C
 * @property {Uint32Array} parent
 * @property {Uint32Array} size
 * @property {Uint32Array} depth
 * @property {Float64Array} own of the last side
 * @property {Float64Array} total of the last side
 * @property {{own: Float64Array, total: Float64Array}[]} sides as in About.sides
 * @property {Func[]} functions also some that the tree lacks
 * @property {Metric} metric
 * @property {Kind[]} tierKinds
 * @property {() => Float64Array} tiers works out, at node * tierKinds.length + tier, how much of a
 *   node's total ran in each
 * @property {Selection} scope the selection whose stacks it numbers; it may be wider than its own
 * @property {Float64Array[]} weights for each side, that of each of those stacks
 */

/**
 * What the threads did, in order of time for each. An entry is a sample or, where those are
 * many, the sum of some that are alike and close. It ends at its time.
 * @typedef {object} Tracks
 * @property {{thread: number, side: number, first: number, end: number}[]} tracks their entries
 * @property {number} grain the length of the spans that are summed, or 0 if entries are samples
 * @property {Float64Array} time
 * @property {Float64Array} weight
 * @property {Uint8Array} event an index into About.metrics
 * @property {Uint8Array} work an index into Classes.work
 */

/**
 * A compilation, a mark or the like: its start, its length, its experiment, the indexes of its name
 * and of a detail in Markers.texts. Compiled code goes on with its tier and its process, and a
 * reading of the JIT with its level.
 * @typedef {number[]} Marker
 */

/**
 * The answer to `markers`.
 * @typedef {{texts: string[], compilations: Marker[], deoptimizations: Marker[], pauses: Marker[],
 *   phases: Marker[], marks: Marker[], plateaus: Marker[], queues: Marker[], cache: Marker[]}} Markers
 */

/**
 * Its promises are rejected with an Error whose message is for the user.
 * @typedef {object} Source
 * @property {boolean} served or else the page is a single file
 * @property {(selection: Selection, baseline?: Selection) => Promise<Tree>} tree with a baseline,
 *   that is its first side
 * @property {(selection: Selection, range: [number, number]) => Promise<Tracks>} tracks at least
 *   those in the range, of all threads; the time and threads of the selection don't count
 * @property {(name: string, parameters?: Record<string, string>, selection?: Selection) =>
 *   Promise<any>} ask gets an answer of display/web/request.c. A file ignores the selection, and
 *   has only what display/web/embed.c lists; anything else is undefined
 */

/**
 * @typedef {object} Page
 * @property {About} about
 * @property {Source} source
 * @property {State} state
 * @property {(changes: Partial<State>, replace?: boolean) => void} set changes the state, and
 *   merges `own`. With replace, as for typing or moving a cursor, Back skips the step.
 * @property {(at: {clientX: number, clientY: number} | null, ...content: (Node | string)[]) => void}
 *   tip shows a tooltip, or with null hides it
 */

/**
 * @typedef {object} Pane
 * @property {(state: State, tree: Tree) => void | Promise<void>} update is called while it is
 *   shown, after each change of the state, the size or the theme. The tree is the same object
 *   until the selection changes. What it throws is shown in its place.
 * @property {(event: KeyboardEvent) => boolean} [key] gets keys outside text fields before the
 *   page does, and says whether it used one. The page's are those of keys.js
 */

/**
 * @typedef {object} View
 * @property {string} id
 * @property {string} title of its tab
 * @property {(about: About) => boolean} [applies]
 * @property {(root: HTMLElement, page: Page) => Pane} create is called when it is first shown, and
 *   for each new edition. The root is a flex column that fills the space and scrolls.
 * @property {(state: State, about: About) => string[]} command its report, as ["-functions"]
 * @property {[string, string][]} [keys] and what they do, for the help
 */

module.exports = {};
