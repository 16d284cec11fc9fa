/** The bar along the top: examples, flags, and what can be taken off the page. */

import type { App } from "../app";
import { h, svg } from "../dom";
import { EXAMPLES } from "../examples";
import { PANES } from "../panes/catalog";
import { LEVELS } from "../state/state";
import { button, Controls, iconButton, menu } from "./controls";
import { exportControls } from "./export";
import { notify } from "./notice";

const THEME_KEY = "gimlet.theme";

export function toolbar(app: App): HTMLElement {
  const controls = new Controls(app);
  const level = controls.choice(
    "Optimisation level",
    LEVELS,
    (state) => state.level,
    (level) => ({ level }),
  );
  const flags = controls.field("Flags", "flags", "More flags: -Wall -DN=8");
  const openPasses = (): string[] =>
    PANES.filter(({ id }) => app.state.value.panes.includes(id)).flatMap(({ pass }) => pass ?? []);
  return h(
    "header",
    { class: "toolbar" },
    h("h1", {}, logo(), "Gimlet"),
    examples(app),
    h("div", { class: "options" }, level, flags),
    h(
      "div",
      { class: "actions" },
      themeSwitch(),
      h("a", { class: "quiet", href: "/docs" }, "API"),
      ...exportControls(app, openPasses),
    ),
  );
}

/** The tool of that name: a handle, a shaft and a screw. */
function logo(): SVGElement {
  const d = "M5 4h14M12 4v7M9 13.5l6-2.5M9.5 17l5-2.2M12 18.5V22";
  return svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d }));
}

function examples(app: App): HTMLElement {
  const items = EXAMPLES.map(({ title, detail, state }) => ({
    label: title,
    detail,
    action: () => {
      const before = app.state.value;
      app.update(state);
      const undo = button(() => {
        app.update(before);
      }, "Undo");
      notify(`Opened “${title}”.`, "undoable", undo);
    },
  }));
  return menu(h("button", { type: "button", class: "dropdown" }, "Examples"), items);
}

/** The page follows the system's theme until this is pressed. */
function themeSwitch(): HTMLElement {
  const { dataset } = document.documentElement;
  dataset.theme = localStorage.getItem(THEME_KEY) ?? "system";
  return iconButton("theme", "Switch between light and dark", () => {
    const systemIsDark = matchMedia("(prefers-color-scheme: dark)").matches;
    const isDark = dataset.theme === "system" ? systemIsDark : dataset.theme === "dark";
    dataset.theme = isDark ? "light" : "dark";
    localStorage.setItem(THEME_KEY, dataset.theme);
  });
}
