/** The source and the open panes, side by side. */

import type { App } from "../app";
import { h } from "../dom";
import { sourcePane } from "../editor/source-pane";
import { PANES } from "./catalog";
import { Pane } from "./pane";

export function workspace(app: App): HTMLElement {
  const element = h("main", {}, sourcePane(app));
  const open = new Map<string, Pane>();
  const publishSpans = (): void => {
    app.spans.set([...open.values()].flatMap((pane) => pane.spans));
  };
  let listed: string[] = [];
  app.state.watch(({ panes }) => {
    if (panes === listed) return;
    const isOneMore = panes.length === listed.length + 1 && element.isConnected;
    listed = panes;
    let previous = element.firstElementChild;
    for (const kind of PANES) {
      let pane = open.get(kind.id);
      if (!panes.includes(kind.id)) {
        pane?.close();
        open.delete(kind.id);
        continue;
      }
      if (!pane) {
        pane = new Pane(kind, app, publishSpans);
        open.set(kind.id, pane);
        previous?.after(pane.element);
        if (isOneMore) pane.element.scrollIntoView({ block: "nearest", inline: "nearest" });
      }
      previous = pane.element;
    }
    publishSpans();
  });
  return element;
}
