/** The pipeline as a row of switches that open panes, with the function picker and the status. */

import { useToken } from "../api/client";
import type { Compilation } from "../api/compilation";
import type { App, Status } from "../app";
import { h, plural, setData } from "../dom";
import { STAGES, TOOLS } from "../panes/catalog";
import type { PaneKind } from "../panes/kind";
import { Controls } from "./controls";

export function strip(app: App): HTMLElement {
  const controls = new Controls(app);
  const toggle = ({ id, title, hint }: PaneKind): HTMLElement => {
    const element = controls.toggle(
      title,
      ({ panes }) => panes.includes(id),
      ({ panes }) => ({
        panes: panes.includes(id) ? panes.filter((p) => p !== id) : [...panes, id],
      }),
    );
    return Object.assign(element, { title: hint });
  };
  return h(
    "div",
    { class: "strip" },
    h(
      "nav",
      { "aria-label": "Pipeline" },
      h("div", { class: "stages" }, ...STAGES.map(toggle)),
      h("div", { class: "tools" }, ...TOOLS.map(toggle)),
    ),
    functionPicker(app),
    statusLight(app),
  );
}

function functionPicker(app: App): HTMLElement {
  const picker = h("select", { "aria-label": "Function" });
  picker.addEventListener("change", () => {
    app.thread.clear();
    app.showFunction(picker.value);
  });
  let listed: Compilation | undefined;
  app.watch(() => {
    const { compilation } = app;
    if (!compilation?.answer.ok) return;
    if (compilation !== listed) {
      picker.replaceChildren(...compilation.functions.map(({ name }) => new Option(name)));
      picker.disabled = compilation.functions.length === 0;
      listed = compilation;
    }
    picker.value = compilation.chooseFunction(app.state.value.function);
  });
  return h("label", { class: "picker" }, "Function", picker);
}

function statusLight(app: App): HTMLElement {
  const element = h("div", { class: "status", role: "status" });
  app.status.watch((status) => {
    const [kind, text] = describeStatus(status);
    setData(element, "status", kind);
    element.textContent = text;
  });
  return element;
}

function describeStatus(status: Status): [kind: string, text: string] {
  switch (status.kind) {
    case "busy":
      return ["busy", "Compiling…"];
    case "refused":
      return ["error", "Not compiled"];
    case "locked":
      return ["error", "Token needed"];
    case "down":
      return ["down", "Service down"];
    case "done": {
      const { ok, diagnostics } = status.compilation.answer;
      const errors = diagnostics.filter(({ severity }) => severity === "error").length;
      if (!ok) return ["error", plural(errors, "error")];
      return ["ok", `Compiled in ${Math.ceil(status.milliseconds)} ms`];
    }
  }
}

/** Says what is wrong when the fault is not the program's. */
export function banner(app: App): HTMLElement {
  const element = h("div", { class: "banner", role: "alert" });
  app.status.watch((status) => {
    element.hidden = status.kind !== "down" && status.kind !== "locked";
    if (status.kind === "locked") element.replaceChildren(status.message, tokenForm());
    if (status.kind === "down") element.replaceChildren(`${status.message} Trying again…`);
  });
  return element;
}

function tokenForm(): HTMLElement {
  const token = h("input", { type: "password", "aria-label": "Token", pattern: "\\s*[!-~]+\\s*" });
  const form = h("form", {}, token, h("button", {}, "Use token"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    useToken(token.value.trim());
    location.reload();
  });
  return form;
}
