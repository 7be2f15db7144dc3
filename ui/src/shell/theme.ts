import { useSyncExternalStore } from "react";

import type { Theme } from "../bindings";

export type ThemeChoice = Theme | "system";

const STORAGE_KEY = "theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const html = document.documentElement;

function storedChoice(): ThemeChoice {
  const stored = localStorage.getItem(STORAGE_KEY);
  return stored === "light" || stored === "dark" ? stored : "system";
}

function apply() {
  const choice = storedChoice();
  const system = systemIsDark.matches ? "dark" : "light";
  html.dataset.theme = choice === "system" ? system : choice;
}

export function startTheme() {
  apply();
  systemIsDark.addEventListener("change", apply);
}

export function chooseTheme(choice: ThemeChoice) {
  if (choice === "system") localStorage.removeItem(STORAGE_KEY);
  else localStorage.setItem(STORAGE_KEY, choice);
  apply();
}

// The attribute is the one source of truth, so the charts cannot disagree with the style sheet.
function subscribe(listener: () => void) {
  const observer = new MutationObserver(listener);
  observer.observe(html, { attributeFilter: ["data-theme"] });
  return () => observer.disconnect();
}

export function useTheme(): Theme {
  return useSyncExternalStore(subscribe, () => (html.dataset.theme === "dark" ? "dark" : "light"));
}

export function useThemeChoice(): ThemeChoice {
  return useSyncExternalStore(subscribe, storedChoice);
}
