/** The editor, with a tab for each file above it and the diagnostics below. */

import type { Span } from "../api/types";
import type { App } from "../app";
import { button, iconButton, textField } from "../chrome/controls";
import { notify } from "../chrome/notice";
import { h } from "../dom";
import { MAIN_FILE, type State } from "../state/state";
import { Editor } from "./editor";

export function sourcePane(app: App): HTMLElement {
  const editor = new Editor(app);
  return h(
    "section",
    { class: "pane", "data-pane": "source", "aria-label": "Source" },
    fileTabs(app),
    editor.element,
    problems(app, editor),
  );
}

function fileNames({ headers }: State): string[] {
  return [MAIN_FILE, ...headers.map(({ name }) => name)];
}

function fileTabs(app: App): HTMLElement {
  const tabs = h("div", { class: "tabs" });
  let drawn = "";
  app.state.watch((state) => {
    const names = fileNames(state);
    if (drawn !== JSON.stringify(names)) tabs.replaceChildren(...names.map((n) => tab(app, n)));
    drawn = JSON.stringify(names);
    for (const [index, element] of tabs.querySelectorAll(".tab > :first-child").entries()) {
      element.ariaPressed = String(names[index] === state.file);
    }
  });
  return h("header", {}, tabs, ...headerAdder(app));
}

function tab(app: App, name: string): HTMLElement {
  const open = button(() => {
    app.update({ file: name });
  }, name);
  const remove = iconButton("close", `Remove ${name}`, () => {
    const { headers, file } = app.state.value;
    const rest = headers.filter((header) => header.name !== name);
    app.update({ headers: rest, file: file === name ? MAIN_FILE : file });
    const undo = button(() => {
      app.update({ headers, file });
    }, "Undo");
    notify(`Removed ${name}.`, "undoable", undo);
  });
  return h("div", { class: "tab" }, open, name !== MAIN_FILE && remove);
}

/** A button that turns into a field for the new file's name. */
function headerAdder(app: App): HTMLElement[] {
  const field = textField("Name of the new header", "util.h");
  const setNaming = (naming: boolean): void => {
    [field.hidden, add.hidden, field.value] = [!naming, naming, ""];
    if (naming) field.focus();
  };
  const add = iconButton("plus", "Add a header file", setNaming.bind(null, true));
  field.addEventListener("blur", setNaming.bind(null, false));
  field.addEventListener("keydown", ({ key }) => {
    if (key !== "Enter" && key !== "Escape") return;
    const state = app.state.value;
    const name = field.value.trim() || field.placeholder;
    setNaming(false);
    if (key === "Escape") return;
    const added = fileNames(state).includes(name) ? [] : [{ name, text: "" }];
    app.update({ headers: [...state.headers, ...added], file: name });
  });
  setNaming(false);
  return [add, field];
}

function problems(app: App, editor: Editor): HTMLElement {
  const list = h("ul", { class: "problems", "aria-label": "Diagnostics" });
  const item = (severity: string, text: string, span: Span | null): HTMLElement => {
    const goTo = (): void => {
      if (!span || !fileNames(app.state.value).includes(span.file)) return;
      app.update({ file: span.file });
      editor.goTo(span);
    };
    const where = span ? h("code", {}, `${span.file}:${span.line}:${span.column}`) : "";
    return h("li", { "data-severity": severity }, button(goTo, h("b", {}, severity), where, text));
  };
  app.status.watch((status) => {
    list.ariaBusy = String(status.kind === "busy");
    if (status.kind === "busy") return;
    const items = (app.compilation?.answer.diagnostics ?? []).flatMap((diagnostic) => {
      const { severity, message, option, span, notes = [] } = diagnostic;
      const text = option ? `${message} [${option}]` : message;
      return [item(severity, text, span), ...notes.map((n) => item("note", n.message, n.span))];
    });
    if (status.kind === "refused") items.push(item("error", status.message, null));
    list.replaceChildren(...items);
  });
  return list;
}
