// The top line: what is shown, its warnings, the theme and the help.
"use strict";

const { element } = require("./dom.js");
const { KEYS, GESTURES } = require("./keys.js");
const { switchTheme } = require("./theme.js");

/** @param {string} id @param {string} title */
function createDialog(id, title) {
	const body = element("div", { className: "body" });
	const root = element("dialog", { id, ariaLabel: title });
	const close = element("button", { onclick: () => root.close() }, "Close");
	root.append(element("div", { className: "toolbar" }, element("h2", {}, title), close), body);
	root.onclick = (event) => event.target === root && root.close();
	return { root, body };
}

/** @param {string} title @param {string[][]} keys */
function listKeys(title, keys) {
	const rows = keys.flatMap(([key, effect]) => [
		element("dt", {}, element("kbd", {}, key)),
		element("dd", {}, effect),
	]);
	return element("section", {}, element("h3", {}, title), element("dl", {}, ...rows));
}

/** @param {boolean} served */
function createLogo(served) {
	const token = new URLSearchParams(location.search).get("token") ?? "";
	const href = `/?${new URLSearchParams({ token })}`;
	return element(
		"a",
		{ className: "logo", ...(served && { href, title: "All experiments" }) },
		"mx",
	);
}

/** @param {boolean} served */
function createHeader(served) {
	const title = element("h1");
	const live = element("button", { className: "live", title: "Stop or go on following it" });
	let follows = false;
	const switchFollowing = () => {
		follows = !follows;
		live.textContent = follows ? "Recording" : "Recording, not followed";
	};
	live.onclick = switchFollowing;
	switchFollowing();
	const news = element("strong", { className: "news", attributes: { role: "alert" } });
	let isRecording = false;
	let isReplaced = false;
	/** @type {string | undefined} */
	let firstRun;
	const command = element("code", { className: "muted recorded" });
	const help = createDialog("help", "Keys and gestures");
	const notes = createDialog("warnings", "Warnings");
	const alarm = element("button", {
		className: "alarm",
		hidden: true,
		onclick: () => notes.root.showModal(),
	});
	const showHelp = () => help.root.showModal();
	const root = element(
		"header",
		{ className: "toolbar" },
		createLogo(served),
		title,
		live,
		news,
		command,
		alarm,
		element(
			"button",
			{ onclick: switchTheme, title: "Switch between light and dark (d)" },
			"Theme",
		),
		element("button", { onclick: showHelp, title: "Keys and gestures (?)" }, "Help"),
		help.root,
		notes.root,
	);
	/** @type {Set<string>} */
	const warnings = new Set();

	/** @param {string[]} more */
	function warn(more) {
		for (const text of more) warnings.add(text);
		alarm.hidden = !warnings.size;
		alarm.textContent = `${warnings.size} warning${warnings.size > 1 ? "s" : ""}`;
		notes.body.replaceChildren(...Array.from(warnings, (text) => element("p", {}, text)));
	}

	/** @param {string} problem why the server gave nothing, or "" */
	function announce(problem) {
		news.textContent = problem || (isReplaced ? "Recorded again: this is the new run" : "");
		live.hidden = !isRecording || Boolean(problem);
	}

	/** @param {import("./types.js").About} about @param {import("./types.js").View[]} views */
	function update(about, views) {
		document.title = `${about.title} – mx`;
		title.textContent = title.title = about.title;
		command.textContent = command.title = about.command;
		firstRun = firstRun ?? about.run;
		isReplaced = about.run !== firstRun;
		isRecording = about.recording;
		announce("");
		warnings.clear();
		warn(about.warnings);
		help.body.replaceChildren(
			listKeys(
				"Everywhere",
				KEYS.map(({ label, help }) => [label, help]),
			),
			listKeys("Timeline", GESTURES),
			...views.flatMap((view) => (view.keys ? [listKeys(view.title, view.keys)] : [])),
		);
	}

	return {
		root,
		update,
		warn,
		announce,
		showHelp,
		follows: () => follows,
		isHeld: () => help.root.open || notes.root.open,
	};
}

module.exports = { createHeader };
