/** A scrolling list of rows. Only those near the screen are in the document. */

import { h, setData } from "../dom";
import { tokensOf, type Row } from "../rows/row";
import type { Thread } from "../thread";
import * as rowElement from "./row-element";
import { CHARACTER_WIDTH, ROW_HEIGHT } from "./row-element";

/** Rows drawn beyond each edge of the screen. */
const OVERSCAN = 120;

/** A drawing beside the rows, with a header that stays in view. */
export interface Margin {
  header: HTMLElement;
  body: HTMLElement;
  width: number;
  paint(value: string | undefined): void;
}

export type Annotator = (row: Row) => string | undefined;

let listings = 0;

export class Listing {
  readonly element: HTMLElement;
  private readonly sheet = h("div", { class: "sheet" });
  private readonly window = h("div", { class: "window" });
  private readonly cursorId = `cursor-${++listings}`;
  private rows: Row[] = [];
  private margin: Margin | undefined;
  private annotator: Annotator | undefined;
  /** The elements of the rows from `first` on. */
  private drawn: HTMLElement[] = [];
  private first = 0;
  /** The keyboard's row, and which of its names and PHI arguments it is on. */
  private cursor = { row: -1, token: -1 };

  constructor(
    label: string,
    private readonly thread: Thread,
    private readonly view: object,
    signal: AbortSignal,
  ) {
    const attributes = { class: "listing", tabindex: 0, role: "listbox", "aria-label": label };
    this.element = h("div", { ...attributes, "aria-activedescendant": this.cursorId });
    this.element.addEventListener("scroll", () => {
      this.drawIfNeeded();
    });
    this.element.addEventListener("keydown", (event) => {
      if (this.handleKey(event.key)) event.preventDefault();
    });
    rowElement.followPointer(this.element, thread, view);
    thread.focus.watch(() => {
      this.followFocus();
    }, signal);
  }

  show(rows: Row[], margin?: Margin): void {
    [this.rows, this.margin, this.annotator] = [rows, margin, undefined];
    this.cursor = { row: -1, token: -1 };
    const widest = rows.reduce((most, { text }) => Math.max(most, text.length), 0);
    const left = margin?.width ?? 0;
    this.sheet.style.height = `${rows.length * ROW_HEIGHT}px`;
    this.sheet.style.minWidth = `${left + (widest + 3) * CHARACTER_WIDTH}px`;
    this.window.style.left = `${left}px`;
    this.sheet.replaceChildren(margin?.body ?? "", this.window);
    this.element.replaceChildren(margin?.header ?? "", this.sheet);
    this.draw();
  }

  /** Puts a label at the end of each row that `annotator` has one for. */
  annotate(annotator: Annotator | undefined): void {
    if (annotator === this.annotator) return;
    this.annotator = annotator;
    this.paint();
  }

  /** Scrolls to the first row that `test` accepts, unless it is in view. */
  reveal(test: (row: Row) => boolean): void {
    this.scrollToRow(this.rows.findIndex(test));
  }

  private get visible(): { start: number; end: number } {
    const { scrollTop, clientHeight } = this.element;
    const height = clientHeight - this.sheet.offsetTop;
    return {
      start: Math.ceil(scrollTop / ROW_HEIGHT),
      end: Math.floor((scrollTop + height) / ROW_HEIGHT),
    };
  }

  private drawIfNeeded(): void {
    const { start, end } = this.visible;
    const last = Math.min(end + 1, this.rows.length);
    if (Math.max(start - 1, 0) < this.first || last > this.first + this.drawn.length) this.draw();
  }

  private draw(): void {
    const { start, end } = this.visible;
    this.first = Math.max(0, start - OVERSCAN);
    this.drawn = this.rows.slice(this.first, end + OVERSCAN).map(rowElement.drawRow);
    for (const element of this.drawn) element.role = "option";
    this.window.style.top = `${this.first * ROW_HEIGHT}px`;
    this.window.replaceChildren(...this.drawn);
    this.paint();
  }

  private paint(): void {
    const focus = this.thread.focus.value;
    this.margin?.paint(focus?.value);
    for (const [offset, element] of this.drawn.entries()) {
      const row = this.rows[this.first + offset];
      if (!row) continue;
      rowElement.paintRow(element, row, focus);
      setData(element, "annotation", this.annotator?.(row));
      const isCursor = this.first + offset === this.cursor.row;
      element.id = isCursor ? this.cursorId : "";
      element.ariaSelected = String(isCursor);
    }
  }

  private followFocus(): void {
    const focus = this.thread.focus.value;
    if (focus && focus.view !== this.view && this.thread.isFresh) {
      this.scrollToRow(rowElement.bestMatch(this.rows.map((row) => rowElement.markOf(row, focus))));
    }
    this.paint();
  }

  private scrollToRow(index: number): void {
    const { start, end } = this.visible;
    if (index < 0 || (index >= start && index < end)) return;
    this.element.scrollTop = (index - Math.floor((end - start) / 3)) * ROW_HEIGHT;
    this.drawIfNeeded();
  }

  private handleKey(key: string): boolean {
    const { start, end } = this.visible;
    const { row } = this.cursor;
    const targets: Partial<Record<string, number>> = {
      ArrowDown: row < 0 ? start : row + 1,
      ArrowUp: row - 1,
      PageDown: row + (end - start),
      PageUp: row - (end - start),
      Home: 0,
      End: this.rows.length - 1,
    };
    const target = targets[key];
    if (target !== undefined) this.moveCursor(Math.max(0, Math.min(target, this.rows.length - 1)));
    else if (key === "Enter") this.moveCursor(row, this.cursor.token + 1);
    else return false;
    return true;
  }

  private moveCursor(index: number, token = -1): void {
    const row = this.rows[index];
    if (!row) return;
    const choices = tokensOf(row).filter(({ value, argument }) => value ?? argument);
    this.cursor = { row: index, token: token < choices.length ? token : -1 };
    const chosen = choices[this.cursor.token];
    this.scrollToRow(index);
    this.thread.pin(rowElement.focusOn(this.view, row, chosen, !chosen?.argument));
    this.paint();
  }
}
