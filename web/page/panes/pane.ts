/** The frame of a pane, which keeps its content in step with the compilation. */

import { describeError } from "../api/client";
import { firstError, type Compilation } from "../api/compilation";
import type { Span } from "../api/types";
import type { App, Status } from "../app";
import { Controls, iconButton, menu } from "../chrome/controls";
import { h } from "../dom";
import type { State } from "../state/state";
import type { Focus } from "../thread";
import { DiagramView } from "../views/diagram";
import { Listing } from "../views/listing";
import { message, type Content, type PaneKind, type PaneParts, type Request } from "./kind";

export class Pane {
  readonly element: HTMLElement;
  /** The spans that it shows code for. */
  spans: Span[] = [];
  private readonly lifetime = new AbortController();
  private readonly parts: PaneParts;
  private readonly listing: Listing;
  private readonly diagram: DiagramView;
  private readonly message = h("p", { class: "message" });
  private readonly footer = h("footer");
  private hint: string;
  private loading = new AbortController();
  private loaded: { compilation?: Compilation; inputs?: string; name?: string } = {};

  constructor(
    private readonly kind: PaneKind,
    private readonly app: App,
    private readonly onShown: () => void,
  ) {
    const { signal } = this.lifetime;
    const controls = new Controls(app, signal);
    this.parts = kind.open(app, controls, signal);
    this.hint = kind.hint;
    this.listing = new Listing(`${kind.title} listing`, app.thread, this, signal);
    this.diagram = new DiagramView(`${kind.title} graph`, app.thread, this, signal);
    const views = [this.listing.element, this.diagram.element, this.message];
    for (const view of views) view.hidden = true;
    const content = h("div", { class: "content" }, this.parts.above, ...views);
    this.element = h(
      "section",
      { class: "pane", "data-pane": kind.id, "aria-label": kind.title },
      this.header(controls),
      h("div", { class: "body" }, this.parts.beside, content),
      this.footer,
    );
    app.watch(this.refresh.bind(this), signal);
    app.thread.focus.watch((focus) => void this.explain(focus), signal);
  }

  close(): void {
    this.lifetime.abort();
    this.loading.abort();
    this.element.remove();
  }

  private header(controls: Controls): HTMLElement {
    const { id, title, views } = this.kind;
    const viewChoice = controls.choice(
      "View",
      views,
      (state) => this.viewOf(state),
      (view, state) => ({ views: { ...state.views, [id]: view } }),
    );
    const close = iconButton("close", `Close ${title}`, () => {
      this.app.update({ panes: this.app.state.value.panes.filter((pane) => pane !== id) });
    });
    const { downloads, controls: extra = [] } = this.parts;
    const download = iconButton("download", `Download ${title}`, () => undefined);
    return h(
      "header",
      {},
      h("h2", {}, title),
      h("div", { class: "controls" }, views.length > 1 && viewChoice, ...extra),
      downloads.length > 0 && menu(download, downloads),
      close,
    );
  }

  private viewOf(state: State): string {
    const { id, views } = this.kind;
    return views.find((view) => view === state.views[id]) ?? views[0] ?? "";
  }

  private refresh(): void {
    const { compilation, state, status } = this.app;
    if (!compilation?.answer.ok) {
      this.restart({});
      if (status.value.kind !== "busy") this.show(message(whyNothing(status.value)));
      return;
    }
    const name = compilation.chooseFunction(state.value.function);
    const view = this.viewOf(state.value);
    const request = { compilation, state: state.value, view, name, signal: this.loading.signal };
    const inputs = JSON.stringify([view, this.parts.inputs(request)]);
    if (compilation !== this.loaded.compilation || inputs !== this.loaded.inputs) {
      const moved = name !== this.loaded.name && compilation === this.loaded.compilation;
      this.restart({ compilation, inputs, name });
      void this.load({ ...request, signal: this.loading.signal }, moved);
    } else if (name !== this.loaded.name) {
      this.loaded.name = name;
      this.revealFunction(name);
    }
  }

  /** Gives up on what was loading, and marks what is on show as out of date. */
  private restart(loaded: Pane["loaded"]): void {
    this.loading.abort();
    this.loading = new AbortController();
    this.loaded = loaded;
    this.element.ariaBusy = "true";
  }

  private async load(request: Request, movedFunction: boolean): Promise<void> {
    let content: Content;
    try {
      content = await this.parts.load(request);
    } catch (error) {
      content = message(describeError(error));
    }
    if (request.signal.aborted) return;
    this.show(content);
    if (movedFunction) this.revealFunction(request.name);
  }

  private show(content: Content): void {
    this.element.ariaBusy = "false";
    this.listing.element.hidden = content.kind !== "rows";
    this.diagram.element.hidden = content.kind !== "diagram";
    this.message.hidden = content.kind !== "message";
    this.message.textContent = content.kind === "message" ? content.text : "";
    if (content.kind === "diagram") this.diagram.show(content.diagram, content.layout);
    if (content.kind === "rows") {
      this.listing.show(content.rows, content.margin);
      if (content.scrollTo) this.listing.reveal(content.scrollTo);
    }
    this.spans = spansOf(content);
    this.hint = content.hint ?? this.kind.hint;
    void this.explain(this.app.thread.focus.value);
    this.onShown();
  }

  /** Scrolls to a function's start, unless the thread has scrolled to something in it. */
  private revealFunction(name: string): void {
    if (this.app.thread.focus.value) return;
    this.listing.reveal((row) => row.kind === "heading" && row.origin?.function === name);
  }

  private async explain(focus: Focus | undefined): Promise<void> {
    const say = (note: string | undefined): void => {
      this.footer.textContent = this.footer.title = note ?? this.hint;
      this.footer.classList.toggle("note", note !== undefined);
    };
    say(focus?.view === this ? focus.note : undefined);
    this.listing.annotate(undefined);
    const { compilation } = this.loaded;
    if (!focus || !compilation) return;
    // Annotations are an extra: if the service fails, the status already says so.
    const found = await this.parts.annotate?.(focus, compilation).catch(() => undefined);
    if (!found || focus !== this.app.thread.focus.value) return;
    say(found.note);
    this.listing.annotate(found.annotator);
  }
}

function spansOf(content: Content): Span[] {
  if (content.kind === "message") return [];
  const rows =
    content.kind === "rows" ? content.rows : content.diagram.boxes.flatMap((b) => b.rows);
  return rows.flatMap(({ kind, origin }) => (origin?.span && !kind ? [origin.span] : []));
}

function whyNothing(status: Exclude<Status, { kind: "busy" }>): string {
  if (status.kind !== "done") return status.message;
  return `The program does not compile: ${firstError(status.compilation.answer) ?? "it has errors"}`;
}
