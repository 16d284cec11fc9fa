/** The source editor, and its ties to the state, the diagnostics and the thread. */

import { isolateHistory } from "@codemirror/commands";
import { setDiagnostics, type Diagnostic as Underline } from "@codemirror/lint";
import { Compartment, EditorState, type Text } from "@codemirror/state";
import { EditorView, keymap, type ViewUpdate } from "@codemirror/view";
import type { Diagnostic, Fix, Span } from "../api/types";
import type { App, Position } from "../app";
import { h } from "../dom";
import { distinct } from "../panes/remarks";
import { fileNames, textOf, type State } from "../state/state";
import { IS_EMBEDDED } from "../state/storage";
import { isFile, sameText, type Focus } from "../thread";
import { countGutter, setCounts } from "./counts";
import { extraKeys } from "./keys";
import { Layer, lineTints, remarkMarks, threadMarks } from "./marks";
import { rangeOf, spanOf } from "./positions";
import { setup } from "./setup";
import { Targets } from "./targets";

/** The pixels at the foot of the editor that the label of a pin covers. */
const PIN_LABEL_ROOM = 36;

export class Editor {
  readonly element = h("div", { class: "editor" });
  private readonly view: EditorView;
  private readonly layers = { tints: new Layer(), thread: new Layer(), remarks: new Layer() };
  private readonly keys = new Compartment();
  /** The file on show, and its text as the state has it. */
  private shown = { file: "", text: "" };
  /** The files that were on show before, each with its cursor and its undo history. */
  private readonly shelved = new Map<string, EditorState>();
  private targets = new Targets("", []);
  /** The text that the diagnostics are about. After an edit, their fixes no longer fit. */
  private diagnosed: Text | undefined;
  private pointed: number | undefined;
  /** Whether the document has just opened, so that no place in it is the user's choice yet. */
  private isUntouched = true;

  constructor(private readonly app: App) {
    // In a shadow root CodeMirror adopts its style sheets, so the policy can forbid inline ones.
    const root = this.element.attachShadow({ mode: "open" });
    this.view = new EditorView({ root, parent: root });
    this.listen();
    app.state.watch(this.showFile.bind(this));
    app.status.watch(this.underline.bind(this));
    app.showing.watch(this.decorate.bind(this));
    app.thread.follow(this, this);
    app.picked.onChange(({ name }) => {
      const span = app.compilation?.functionNamed(name)?.span;
      if (span) this.goTo(span);
    });
    app.document.onChange(() => (this.isUntouched = true));
    app.status.onChange(this.openAtFunction.bind(this));
    extraKeys.onChange(this.useKeys.bind(this));
  }

  /** Puts the cursor at the start of a span. Returns whether it is in one of the document's files. */
  goTo(span: Span): boolean {
    if (!this.turnTo(span)) return false;
    const { from } = rangeOf(this.doc, span);
    const effects = EditorView.scrollIntoView(from, { y: "start", yMargin: 60 });
    this.view.dispatch({ selection: { anchor: from }, effects, userEvent: "jump" });
    return true;
  }

  /** Makes the edits of a fix, as one step to undo. */
  apply({ edits }: Fix): void {
    const [first] = edits;
    if (!first || !this.turnTo(first.span) || !this.diagnosed?.eq(this.doc)) return;
    const changes = edits.map(({ span, text }) => ({ ...rangeOf(this.doc, span), insert: text }));
    const selection = { anchor: rangeOf(this.doc, first.span).from };
    const annotations = isolateHistory.of("full");
    this.view.dispatch({ changes, selection, annotations, scrollIntoView: true });
    this.focus();
  }

  focus(): void {
    this.view.focus();
  }

  paint(): void {
    const { pinned, foci } = this.app.thread;
    const held = pinned.value;
    const isHeld = (span: Span | null): boolean =>
      !!span && !!held?.span && sameText(span, held.span);
    const marks = foci
      .filter((focus) => focus === held || !isHeld(focus.span))
      .flatMap((focus) => threadMarks(this.doc, this.shown.file, focus.span, focus === held));
    this.view.dispatch({ effects: this.layers.thread.set(marks) });
  }

  reveal(focus: Focus): void {
    if (focus.view === this) return;
    if (focus.span && focus === this.app.thread.pinned.value) this.turnTo(focus.span);
    // A file that has just been turned to scrolls to its cursor in the next frame.
    requestAnimationFrame(this.scrollTo.bind(this, focus.span));
  }

  /** A document opens with its current function in view. */
  private openAtFunction(): void {
    const { compilation, state } = this.app;
    if (!compilation || !this.isUntouched) return;
    this.isUntouched = false;
    this.scrollTo(compilation.functionNamed(state.value.function)?.span);
  }

  private scrollTo(span: Span | null | undefined): void {
    const [target] = threadMarks(this.doc, this.shown.file, span, false);
    if (!target) return;
    // Not `scrollIntoView`, which would scroll a page that embeds this one as well.
    const { top, bottom } = this.view.lineBlockAt(target.from);
    const { scrollDOM } = this.view;
    if (
      top < scrollDOM.scrollTop ||
      bottom + PIN_LABEL_ROOM > scrollDOM.scrollTop + scrollDOM.clientHeight
    ) {
      scrollDOM.scrollTop = top - scrollDOM.clientHeight / 3;
    }
  }

  private get doc(): Text {
    return this.view.state.doc;
  }

  private listen(): void {
    const { view, app } = this;
    view.contentDOM.addEventListener("pointermove", this.onPointer.bind(this));
    view.contentDOM.addEventListener("pointerleave", () => {
      this.pointed = undefined;
      app.thread.pointed.set(undefined);
    });
    view.contentDOM.addEventListener("click", () => this.pinSelection());
    // The list of diagnostics takes its room from the editor, perhaps from the line being typed.
    new ResizeObserver(() => {
      if (view.hasFocus) view.dispatch({ scrollIntoView: true });
    }).observe(this.element);
  }

  private turnTo(span: Span): boolean {
    const file = fileNames(this.app.state.value).find((name) => isFile(span, name));
    if (file !== undefined && file !== this.shown.file) this.app.update({ file });
    return file !== undefined;
  }

  private showFile(state: State): void {
    const [file, text] = [state.file, textOf(state, state.file)];
    if (file === this.shown.file && text === this.shown.text) return;
    this.shelved.set(this.shown.file, this.view.state);
    this.shown = { file, text };
    const shelved = this.shelved.get(file);
    this.view.setState(shelved?.doc.toString() === text ? shelved : this.createState(text));
    this.view.dispatch({ scrollIntoView: !IS_EMBEDDED });
    this.useKeys();
    this.underline();
    this.decorate();
    this.paint();
  }

  private useKeys(): void {
    this.view.dispatch({ effects: this.keys.reconfigure(extraKeys.value) });
  }

  private createState(doc: string): EditorState {
    // The editor cannot be changed while it is updating, and what hears of this changes it.
    const listener = EditorView.updateListener.of((update) => {
      queueMicrotask(this.onUpdate.bind(this, update));
    });
    const layers = Object.values(this.layers).map((layer) => layer.extension);
    const pin = keymap.of([{ key: "Alt-Enter", run: () => this.pinSelection() }]);
    const extensions = [
      this.keys.of([]),
      pin,
      setup,
      countGutter,
      layers,
      listener,
      EditorState.readOnly.of(IS_EMBEDDED),
    ];
    return EditorState.create({ doc, extensions });
  }

  private onUpdate({ docChanged, selectionSet, transactions }: ViewUpdate): void {
    const { app, shown } = this;
    if (docChanged || selectionSet) this.isUntouched = false;
    if (docChanged) {
      const text = (shown.text = this.doc.toString());
      const { headers, name } = app.state.value;
      const edited = headers.map((header) =>
        header.name === shown.file ? { ...header, text } : header,
      );
      app.type(shown.file === name ? { source: text } : { headers: edited }, this.cursor);
    } else if (
      selectionSet &&
      app.compilation &&
      !transactions.some((it) => it.isUserEvent("jump"))
    ) {
      app.showFunction(app.compilation.functionAt(this.cursor.file, this.cursor.line)?.name);
      app.thread.pointed.set(this.selected);
    }
  }

  private get cursor(): Position {
    return {
      file: this.shown.file,
      line: this.doc.lineAt(this.view.state.selection.main.head).number,
    };
  }

  /** The selection, or else what the cursor is in. */
  private get selected(): Focus {
    const { state } = this.view;
    const { from, to, empty } = state.selection.main;
    if (empty) return { ...this.targets.at(state, from), view: this };
    const span = spanOf(this.doc, this.shown.file, from, to);
    const { word } = this.targets.at(state, from);
    const title = state.sliceDoc(from, to);
    return { view: this, title, whole: true, span, word: word?.text === title ? word : undefined };
  }

  /** A click on nothing but white space releases the pin. */
  private pinSelection(): boolean {
    const { selected } = this;
    const { head, empty } = this.view.state.selection.main;
    const isOnNothing = empty && !selected.word && head === this.doc.lineAt(head).to;
    this.app.thread.pinned.set(this.app.compilation && !isOnNothing ? selected : undefined);
    return true;
  }

  private onPointer({ x, y, buttons }: PointerEvent): void {
    const offset = this.view.posAtCoords({ x, y }) ?? undefined;
    if (buttons !== 0 || offset === this.pointed || !this.app.compilation) return;
    this.pointed = offset;
    const target = offset === undefined ? undefined : this.targets.at(this.view.state, offset);
    this.app.thread.pointed.set(target && { ...target, view: this });
  }

  /** Gives the lines their colours, their remarks and their counts. */
  private decorate(): void {
    const { doc, layers, shown } = this;
    const showing = this.app.showing.value;
    this.targets = new Targets(shown.file, showing);
    // While a compilation is under way, the old ones move with the edits.
    if (this.app.status.value.kind === "busy") return;
    const remarks = distinct(showing.flatMap((pane) => pane.remarks));
    const effects = [
      layers.tints.set(lineTints(doc, this.targets.lines)),
      layers.remarks.set(remarkMarks(doc, shown.file, remarks)),
      setCounts(
        doc,
        shown.file,
        showing.flatMap((pane) => pane.counts),
      ),
    ];
    this.view.dispatch({ effects });
  }

  private underline(): void {
    if (this.app.status.value.kind === "busy") return;
    const diagnostics = this.app.compilation?.answer.diagnostics ?? [];
    const underlines = diagnostics.flatMap((diagnostic) => this.underlinesOf(diagnostic));
    this.diagnosed = this.doc;
    this.view.dispatch(setDiagnostics(this.view.state, underlines));
  }

  private underlinesOf(diagnostic: Diagnostic): Underline[] {
    const { severity, message, span } = diagnostic;
    if (!span || !isFile(span, this.shown.file)) return [];
    const level = severity === "error" || severity === "warning" ? severity : "info";
    const actions = fixesOf(diagnostic).map((fix) => ({
      name: fix.title,
      apply: this.apply.bind(this, fix),
    }));
    return [{ ...rangeOf(this.doc, span), severity: level, message, actions }];
  }
}

/** The fixes to offer. A page that is embedded in another cannot be edited. */
export function fixesOf({ fixes = [] }: Diagnostic): Fix[] {
  return IS_EMBEDDED ? [] : fixes;
}
