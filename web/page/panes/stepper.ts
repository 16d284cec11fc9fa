/** One function, pass by pass, with what each pass changed and what it had to say. */

import type { Dump, Remark } from "../api/types";
import type { App } from "../app";
import { dumpDownloads } from "../chrome/export";
import { h } from "../dom";
import { describeDiff, diffRows } from "../rows/diff";
import { dumpFlow, dumpRows } from "../rows/dump";
import { followPointer, standFor } from "../views/row-element";
import { flowContent, missingFunction } from "./kind";
import type { Content, PaneKind, PaneParts, Request } from "./kind";
import { PassList, type Step } from "./pass-list";

export const STEPPER: PaneKind = {
  id: "passes",
  title: "Passes",
  hint: "Step through the passes with the arrow keys. A dot marks those that changed the function.",
  views: ["Diff", "Text", "Graph"],
  open: (app, controls, lifetime): PaneParts => {
    const list = new PassList(app, controls);
    const about = h("div", { class: "about" });
    followPointer(about, app.thread, about);
    let shown = "";
    const forget = (): void => {
      about.replaceChildren();
      app.remarks.set([]);
    };
    lifetime.addEventListener("abort", forget);
    app.status.watch(({ kind }) => {
      if (kind !== "busy" && !app.compilation?.answer.ok) forget();
    }, lifetime);
    return {
      controls: [controls.flag("Changed only", "changedOnly")],
      beside: list.element,
      above: about,
      downloads: dumpDownloads(app, () => shown),
      inputs: ({ state, name }) => [state.pass, name],
      async load(request) {
        const { steps, remarks } = await stepsOf(request);
        const step =
          steps.find(({ name }) => name === request.state.pass) ?? firstOfInterest(steps);
        if (!step || request.name === "") return missingFunction(request.name);
        shown = step.name;
        list.show(steps, step.name);
        const content = await stepContent(step, steps[steps.indexOf(step) - 1], request);
        request.signal.throwIfAborted();
        explain(app, about, step, remarks);
        return content;
      },
    };
  },
};

async function stepsOf(request: Request): Promise<{ steps: Step[]; remarks: Remark[] }> {
  const { compilation, name, signal } = request;
  const { passes = [], remarks = [] } = await compilation.ask({ outputs: ["passes", "remarks"] });
  signal.throwIfAborted();
  return {
    steps: passes
      .filter(({ ir }) => ["tree", "gimple", "rtl"].includes(ir))
      .map((pass) => ({ ...pass, changes: pass.changed.includes(name) })),
    remarks: remarks.filter((remark) => remark.function === name),
  };
}

function firstOfInterest(steps: Step[]): Step | undefined {
  return steps.find(({ name }) => name === "ssa") ?? steps[0];
}

async function stepContent(step: Step, last: Step | undefined, request: Request): Promise<Content> {
  const { compilation, name, view } = request;
  const comparable = view === "Diff" && last?.ir === step.ir;
  const [after, before]: [Dump, Dump | undefined] = await Promise.all([
    compilation.dump(step.name, name),
    comparable ? compilation.dump(last.name, name) : undefined,
  ]);
  if (view === "Graph" && after.ir !== "tree") return flowContent(dumpFlow(after, name), request);
  const style = view === "Diff" ? "slim" : "full";
  const rows = dumpRows(after, style, name);
  if (rows.length === 0) return missingFunction(name);
  if (!before) {
    const hint = view === "Diff" ? "This pass starts a new form, so all of it is new." : undefined;
    return { kind: "rows", rows, hint };
  }
  const diff = diffRows(dumpRows(before, style, name), rows);
  return {
    kind: "rows",
    rows: diff,
    hint: `${describeDiff(diff)} ${STEPPER.hint}`,
    scrollTo: ({ change }) => change === "added" || change === "removed",
  };
}

/** Says what the pass is for, and puts its remarks both here and on the source's lines. */
function explain(app: App, about: HTMLElement, step: Step, all: Remark[]): void {
  const remarks = all.filter(({ pass }) => pass === step.name);
  const items = remarks.map(({ kind, message, span }) => {
    const item = h("li", { "data-kind": kind }, span && `Line ${span.line}: `, message);
    standFor(item, { text: message, origin: { span } });
    return item;
  });
  const summary = h("p", {}, h("strong", {}, step.name), " ", step.summary);
  about.replaceChildren(summary, items.length > 0 ? h("ul", {}, ...items) : "");
  app.remarks.set(remarks);
}
