// Light or dark: the system's choice, until the user makes one.
"use strict";

const KEY = "mx-theme";

/** @param {string} theme */
function showTheme(theme) {
	document.documentElement.dataset.theme = theme;
	dispatchEvent(new Event("themechange"));
}

/** @param {(storage: Storage) => string | null | void} use */
function withStorage(use) {
	try {
		return use(localStorage) ?? null;
	} catch {
		// A page in a sandbox, as CI servers show them, has no storage.
		return null;
	}
}

function followTheme() {
	const dark = matchMedia("(prefers-color-scheme: dark)");
	const follow = () =>
		showTheme(
			withStorage((storage) => storage.getItem(KEY)) ?? (dark.matches ? "dark" : "light"),
		);
	dark.onchange = follow;
	follow();
}

function switchTheme() {
	const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
	withStorage((storage) => storage.setItem(KEY, theme));
	showTheme(theme);
}

module.exports = { followTheme, switchTheme };
