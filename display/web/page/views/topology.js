// A picture of the machine: sockets, cores, CPUs, memory and devices, each with its load.
"use strict";

const { element } = require("../dom.js");
const { formatQuantity } = require("../format.js");
const { card, meter, plainTable, remark } = require("./cards.js");

/** @typedef {import("./curves.js").Curve} Curve */
/** @typedef {(name: string, device?: string | number) => Curve | undefined} Finder */

/** @template T, K @param {T[]} items @param {(item: T) => K} keyOf */
function groupBy(items, keyOf) {
	/** @type {Map<K, T[]>} */
	const groups = new Map();
	for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
	return [...groups];
}

/** @param {unknown[]} parts of which the empty ones are left out */
const listed = (...parts) => parts.filter(Boolean).join(", ");

/** @param {number | null} value @param {string} unit */
const known = (value, unit) => (value ? formatQuantity(value, unit) : "");

/** @param {Curve | undefined} curve */
const meanOf = (curve) => formatQuantity(curve?.mean, curve?.unit ?? "");

/** @param {any} cpu @param {Finder} find @param {boolean} isSmall */
function drawCpu(cpu, find, isSmall) {
	const busy = find("cpu.busy", cpu.cpu);
	const cell = element(
		"span",
		{
			className: isSmall ? "cpu small" : "cpu",
			title: `CPU ${cpu.cpu}: ${listed(`${meanOf(busy)} busy`, `at most ${formatQuantity(busy?.peak, "%")}`, known(find("cpu.frequency", cpu.cpu)?.mean ?? 0, "Hz"), cpu.governor)}`,
		},
		isSmall ? String(cpu.cpu) : `CPU ${cpu.cpu}: ${meanOf(busy)}`,
	);
	cell.style.setProperty("--length", `${busy?.mean || 0}%`);
	return cell;
}

/** @param {any} topology @param {Finder} find */
function drawSockets({ cpus }, find) {
	return groupBy(/** @type {any[]} */ (cpus), ({ socket }) => socket).map(([socket, own]) => {
		const cores = groupBy(own, ({ core, cpu }) => core ?? -1 - cpu);
		const nodes = groupBy(own, ({ node }) => node).flatMap(([node]) => node ?? []);
		const facts = listed(
			`${cores.length} ${cores.length > 1 ? "cores" : "core"}`,
			nodes.length && `node ${nodes.join(", ")}`,
			known(find("hardware.power", socket)?.mean ?? 0, "W"),
		);
		return element(
			"div",
			{ className: "socket" },
			element(
				"div",
				{},
				element("strong", {}, `Socket ${socket ?? "?"}`),
				element("span", { className: "muted" }, ` ${facts}`),
			),
			...cores.map(([, threads]) =>
				element(
					"span",
					{ className: "core" },
					...threads.map((cpu) => drawCpu(cpu, find, cpus.length > 16)),
				),
			),
		);
	});
}

/**
 * @param {string} name @param {string} kind @param {string} use @param {number | undefined} percent
 */
function deviceRow(name, kind, use, percent = NaN) {
	const load = Number.isNaN(percent)
		? ["", ""]
		: [meter(Math.min(percent / 100, 1), "--kernel"), formatQuantity(percent, "%")];
	return [
		element("strong", {}, name),
		element("span", { className: "muted", title: kind }, kind),
		use,
		...load,
	];
}

/** @param {any} topology @param {Finder} find */
function deviceRows({ rows: [machine], nodes, disks, interfaces }, find) {
	/** @param {string} name @param {number} bytes @param {Curve | undefined} used */
	const memory = (name, bytes, used) =>
		deviceRow(
			name,
			known(bytes, "B"),
			`${meanOf(used)} used`,
			bytes && used ? (100 * used.mean) / bytes : NaN,
		);
	return [
		...(nodes.length > 1
			? nodes.map((/** @type {any} */ { node, memory_bytes }) =>
					memory(`Memory ${node}`, memory_bytes, find("memory.used", node)),
				)
			: [memory("Memory", machine.memory_bytes, find("memory.used"))]),
		...disks.map((/** @type {any} */ { name, bytes, model, rotational }) =>
			deviceRow(
				name,
				listed(known(bytes, "B"), model, rotational && "rotates"),
				`${meanOf(find("disk.read", name))} read, ${meanOf(find("disk.write", name))} written`,
				find("disk.busy", name)?.mean,
			),
		),
		...interfaces.map((/** @type {any} */ { name, bits_per_second, driver, loopback }) =>
			deviceRow(
				name,
				listed(known(bits_per_second, "bit/s"), driver, loopback && "loopback"),
				`${meanOf(find("network.received", name))} in, ${meanOf(find("network.sent", name))} out`,
				find("network.busy", name)?.mean,
			),
		),
	];
}

/** @param {any} topology */
function remarksOn({ rows: [machine], caches, cgroup: [cgroup] }) {
	const sizes = caches.map(
		(/** @type {any} */ { level, type, bytes, count }) =>
			`${count} × L${level}${type === "Data" ? "d" : type === "Instruction" ? "i" : ""} of ${known(bytes, "B")}`,
	);
	const limits = listed(
		cgroup?.cpu_limit && `${cgroup.cpu_limit} CPUs`,
		known(cgroup?.memory_limit_bytes, "B"),
		cgroup?.pids_limit && `${cgroup.pids_limit} tasks`,
		cgroup?.io_limits,
	);
	const lines = [
		"Each CPU and device is filled by how busy it was.",
		sizes.length && `Caches: ${sizes.join(", ")}`,
		machine.usable_cpus && `Usable CPUs: ${machine.usable_cpus}`,
		limits && `Limits of the cgroup: ${limits}`,
	];
	return lines.flatMap((line) => (line ? [remark(line)] : []));
}

/** @param {any} topology the report, for one machine @param {Curve[]} curves */
function drawTopology(topology, curves) {
	const byKey = new Map(curves.map((curve) => [`${curve.name} ${curve.device}`, curve]));
	/** @type {Finder} */
	const find = (name, device) => byKey.get(`${name} ${device}`);
	const { host, model } = topology.rows[0];
	return card(
		"topology",
		[host, model].filter(Boolean).join(": ") || "The machine",
		element("div", { className: "sockets" }, ...drawSockets(topology, find)),
		plainTable(
			[
				["", "text"],
				["", "wide"],
				["", "number"],
				["", "text"],
				["", "number"],
			],
			deviceRows(topology, find),
		),
		...remarksOn(topology),
	);
}

/** @param {any} topology */
function drawPci({ pci }) {
	const rows = pci.map((/** @type {any} */ device) => {
		const name = listed(
			device.name ?? device.id,
			device.link_speed && `${device.link_speed} ×${device.link_width}`,
		);
		return [
			device.address ?? "",
			device.class ?? "",
			element("span", { title: name }, name),
			device.driver ?? "",
		];
	});
	const table = plainTable(
		[
			["Address", "text"],
			["Class", "text"],
			["Device", "wide"],
			["Driver", "text"],
		],
		rows,
	);
	return rows.length ? [card("pci", "PCI devices", table)] : [];
}

module.exports = { drawTopology, drawPci };
