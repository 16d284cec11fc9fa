/** The editor, with a tab for each file above it and the diagnostics below. */

import type { Fix, Span } from "../api/types";
import type { App } from "../app";
import { button } from "../chrome/controls";
import { pinChip } from "../chrome/pin";
import { h } from "../dom";
import { IS_EMBEDDED } from "../state/storage";
import { Editor, fixesOf } from "./editor";
import { fileTabs } from "./file-tabs";
import { vimSwitch } from "./keys";

export function sourcePane(app: App, buttons: HTMLElement[]): HTMLElement {
  const editor = new Editor(app);
  return h(
    "section",
    { class: "pane", "data-pane": "source", "aria-label": "Source" },
    h("header", {}, fileTabs(app, editor), !IS_EMBEDDED && vimSwitch(), ...buttons),
    h("div", { class: "body" }, editor.element, pinChip(app)),
    problems(app, editor),
  );
}

function problems(app: App, editor: Editor): HTMLElement {
  const list = h("ul", { class: "problems", "aria-label": "Diagnostics" });
  const item = (severity: string, text: string, span: Span | null): HTMLElement => {
    const goTo = (): void => {
      if (span && editor.goTo(span)) editor.focus();
    };
    const where = span ? h("code", {}, `${span.file}:${span.line}:${span.column}`) : "";
    return h("li", { "data-severity": severity }, button(goTo, h("b", {}, severity), where, text));
  };
  const offer = (fix: Fix): HTMLElement => {
    const element = button(editor.apply.bind(editor, fix), `Fix: ${fix.title}`);
    element.className = "fix";
    return element;
  };
  app.status.watch((status) => {
    list.ariaBusy = String(status.kind === "busy");
    if (status.kind === "busy") return;
    const items = (app.compilation?.answer.diagnostics ?? []).flatMap((diagnostic) => {
      const { severity, message, option, span, notes = [] } = diagnostic;
      const text = option ? `${message} [${option}]` : message;
      const first = item(severity, text, span);
      first.append(...fixesOf(diagnostic).map(offer));
      return [first, ...notes.map((n) => item("note", n.message, n.span))];
    });
    if (status.kind === "refused") items.push(item("error", status.message, null));
    list.replaceChildren(...items);
  });
  return list;
}
