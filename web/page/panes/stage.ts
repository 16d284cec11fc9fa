/** Panes that show the dump of one fixed pass. */

import type { Dump } from "../api/types";
import { dumpDownloads } from "../chrome/export";
import { liveRanges } from "../pictures/live-ranges";
import { dumpFlow, dumpRows } from "../rows/dump";
import { textRows } from "../rows/row";
import { flowContent, missingFunction, type Content, type PaneKind, type Request } from "./kind";

const PER_FUNCTION_VIEWS = ["Graph", "Dominators", "Ranges"];

export function stage(kind: Omit<PaneKind, "open"> & { pass: string }): PaneKind {
  return {
    ...kind,
    open: (app) => ({
      downloads: dumpDownloads(app, () => kind.pass).slice(0, kind.views.includes("Graph") ? 3 : 2),
      inputs: ({ compilation, view, name }) =>
        compilation.isSmall && !PER_FUNCTION_VIEWS.includes(view) ? [] : [name],
      async load(request) {
        // Live ranges belong to the pseudo registers, which `reload` has replaced.
        const pass = request.view === "Ranges" ? "ira" : kind.pass;
        return dumpContent(await request.compilation.dump(pass, request.name), request);
      },
    }),
  };
}

function dumpContent(dump: Dump, request: Request): Promise<Content> | Content {
  const { view, name } = request;
  if (view === "Graph" || view === "Dominators") return flowContent(dumpFlow(dump, name), request);
  if (view === "Ranges") {
    const fn = dump.ir === "rtl" ? dump.functions.find((f) => f.name === name) : undefined;
    const hint =
      "Each bar is a value's life, in the lane of the register or stack slot it was given.";
    return fn ? { kind: "rows", hint, ...liveRanges(fn) } : missingFunction(name);
  }
  const rows =
    dump.ir === "tree" && view === "Text"
      ? textRows(dump.text, { language: "c" })
      : dumpRows(dump, view === "Slim" ? "slim" : "full");
  return rows.some(({ text }) => text) ? { kind: "rows", rows } : missingFunction(name);
}
