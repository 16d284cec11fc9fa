/** The source editor, and its ties to the state, the diagnostics and the thread. */

import { setDiagnostics, type Diagnostic as Underline } from "@codemirror/lint";
import { EditorState, type Text } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import type { Diagnostic, Span } from "../api/types";
import type { App } from "../app";
import { h } from "../dom";
import { MAIN_FILE, textOf, type State } from "../state/state";
import { contains, inlineChain, type Focus } from "../thread";
import { Layer, lineTints, remarkMarks, threadMarks } from "./marks";
import { rangeOf, spanOf } from "./positions";
import { setup } from "./setup";

export class Editor {
  readonly element = h("div", { class: "editor" });
  private readonly view: EditorView;
  private readonly layers = { tints: new Layer(), thread: new Layer(), remarks: new Layer() };
  /** The file on show, and its text as the state has it. */
  private shown = { file: "", text: "" };
  /** The files that were on show before, each with its cursor and its undo history. */
  private readonly shelved = new Map<string, EditorState>();
  /** The spans of this file that have code in some pane, by the line that they start on. */
  private spans = new Map<number, Span[]>();
  private pointed: number | undefined;

  constructor(private readonly app: App) {
    // In a shadow root CodeMirror adopts its style sheets, so the policy can forbid inline ones.
    const root = this.element.attachShadow({ mode: "open" });
    this.view = new EditorView({ root, parent: root });
    this.view.contentDOM.addEventListener("pointermove", this.onPointer.bind(this));
    this.view.contentDOM.addEventListener("pointerleave", () => {
      this.pointed = undefined;
      app.thread.point(undefined);
    });
    app.state.watch(this.showFile.bind(this));
    app.status.watch(this.underline.bind(this));
    app.spans.watch(this.tint.bind(this));
    app.remarks.watch(this.showRemarks.bind(this));
    app.thread.focus.watch(this.showFocus.bind(this));
  }

  /** Puts the cursor at the start of a span, which is in the file on show. */
  goTo(span: Span): void {
    const { from } = rangeOf(this.doc, span);
    this.view.dispatch({ selection: { anchor: from }, scrollIntoView: true });
    this.view.focus();
  }

  private get doc(): Text {
    return this.view.state.doc;
  }

  private showFile(state: State): void {
    const [file, text] = [state.file, textOf(state, state.file)];
    if (file === this.shown.file && text === this.shown.text) return;
    this.shelved.set(this.shown.file, this.view.state);
    this.shown = { file, text };
    const shelved = this.shelved.get(file);
    this.view.setState(shelved?.doc.toString() === text ? shelved : this.createState(text));
    this.underline();
    this.tint();
    this.showRemarks();
  }

  private createState(doc: string): EditorState {
    // The editor cannot be changed while it is updating, and what hears of this changes it.
    const listener = EditorView.updateListener.of((update) => {
      queueMicrotask(this.onUpdate.bind(this, update));
    });
    const layers = Object.values(this.layers).map((layer) => layer.extension);
    return EditorState.create({ doc, extensions: [setup, layers, listener] });
  }

  private onUpdate({ docChanged, selectionSet }: ViewUpdate): void {
    const { app, shown } = this;
    if (docChanged) {
      const text = (shown.text = this.doc.toString());
      const headers = app.state.value.headers.map((header) =>
        header.name === shown.file ? { ...header, text } : header,
      );
      app.type(shown.file === MAIN_FILE ? { source: text } : { headers });
    } else if (selectionSet && app.compilation) {
      const { from, to, head } = this.view.state.selection.main;
      const selected = { view: this, whole: true, span: spanOf(this.doc, shown.file, from, to) };
      const focus = from === to ? this.focusAt(head) : selected;
      app.thread.pin(focus);
      app.showFunction(this.functionToShow(this.doc.lineAt(head).number));
    }
  }

  /** The function around a line, unless its code is now only to be found in its callers. */
  private functionToShow(line: number): string | undefined {
    const node = this.app.compilation?.functionAt(this.shown.file, line);
    return node?.emitted ? node.name : undefined;
  }

  private onPointer({ x, y, buttons }: PointerEvent): void {
    const offset = this.view.posAtCoords({ x, y }) ?? undefined;
    if (buttons !== 0 || offset === this.pointed || !this.app.compilation) return;
    this.pointed = offset;
    this.app.thread.point(offset === undefined ? undefined : this.focusAt(offset));
  }

  /** The smallest expression with code that is around an offset, or else the whole line. */
  private focusAt(offset: number): Focus {
    const { doc, shown } = this;
    const line = doc.lineAt(offset);
    const point = spanOf(doc, shown.file, offset, offset);
    const smallest = (this.spans.get(line.number) ?? [])
      .filter((span) => span.end_line === span.line && contains(span, point) && offset < line.to)
      .sort((a, b) => a.end_column - a.column - (b.end_column - b.column))[0];
    const indent = /^\s*/.exec(line.text)?.[0].length ?? 0;
    const span = smallest ?? spanOf(doc, shown.file, line.from + indent, line.to);
    const range = this.view.state.wordAt(offset);
    const text = range && doc.sliceString(range.from, range.to);
    const word = text ? { text, file: shown.file, line: line.number } : undefined;
    return { view: this, whole: true, span: { ...span, inlined_at: undefined }, word };
  }

  private tint(): void {
    const spans = this.app.spans.value.flatMap(inlineChain);
    const here = spans.filter(({ file }) => file === this.shown.file);
    this.spans = Map.groupBy(here, ({ line }) => line);
    // While a compilation is under way, the old colours move with the edits.
    if (this.app.status.value.kind === "busy") return;
    this.view.dispatch({ effects: this.layers.tints.set(lineTints(this.doc, this.spans.keys())) });
  }

  private showFocus(focus: Focus | undefined): void {
    const marks = threadMarks(this.doc, this.shown.file, focus?.span);
    const target = focus?.view !== this && this.app.thread.isFresh ? marks[0] : undefined;
    this.view.dispatch({ effects: this.layers.thread.set(marks) });
    if (!target) return;
    // Not `scrollIntoView`, which would scroll the page as well, from under the pointer.
    const { top, bottom } = this.view.lineBlockAt(target.from);
    const { scrollDOM } = this.view;
    if (top < scrollDOM.scrollTop || bottom > scrollDOM.scrollTop + scrollDOM.clientHeight) {
      scrollDOM.scrollTop = top - scrollDOM.clientHeight / 3;
    }
  }

  private showRemarks(): void {
    const marks = remarkMarks(this.doc, this.shown.file, this.app.remarks.value);
    this.view.dispatch({ effects: this.layers.remarks.set(marks) });
  }

  private underline(): void {
    if (this.app.status.value.kind === "busy") return;
    const diagnostics = this.app.compilation?.answer.diagnostics ?? [];
    const underlines = diagnostics.flatMap((diagnostic) => this.underlinesOf(diagnostic));
    this.view.dispatch(setDiagnostics(this.view.state, underlines));
  }

  private underlinesOf({ severity, message, span }: Diagnostic): Underline[] {
    if (span?.file !== this.shown.file) return [];
    const level = severity === "error" || severity === "warning" ? severity : "info";
    return [{ ...rangeOf(this.doc, span), severity: level, message }];
  }
}
