/** A row on screen: drawing it, pointing at it, and lighting it up. */

import { h, setData } from "../dom";
import { tokensOf, type Row, type Token } from "../rows/row";
import { hueOf, kinship, type Focus, type Kinship, type Thread } from "../thread";

/** These match the style sheet, so that layout needs no measuring. */
export const ROW_HEIGHT = 20;
export const CHARACTER_WIDTH = 7.5;

export type Mark = Kinship | "def" | "use" | "pred";

const rowOfElement = new WeakMap<Element, Row>();
const tokenOfElement = new WeakMap<Element, Token>();

export function drawRow(row: Row): HTMLElement {
  const element = h(
    "div",
    { class: "row", "data-kind": row.kind, "data-change": row.change },
    row.bytes !== undefined && h("span", { class: "bytes", title: row.bytes }, row.bytes),
    ...tokensOf(row).map(drawToken),
    row.aside && h("span", { class: "aside" }, row.aside),
  );
  const span = row.origin?.span;
  if (span && row.kind !== "heading") {
    setData(element, "line", String(span.line));
    element.style.setProperty("--hue", String(hueOf(span.line)));
  }
  standFor(element, row);
  return element;
}

/** Makes pointing at `element` the same as pointing at `row`, or at a token of it. */
export function standFor(element: Element, row: Row, token?: Token): void {
  rowOfElement.set(element, row);
  if (token) tokenOfElement.set(element, token);
}

function drawToken(token: Token): Node | string {
  if (!token.style && !token.changed) return token.text;
  const classes = [token.style, token.changed && "changed"].filter(Boolean).join(" ");
  const element = h("span", { class: classes }, token.text);
  if (token.value ?? token.argument) tokenOfElement.set(element, token);
  return element;
}

/** Pointing at a name means its row; choosing it follows the name to its definition and uses. */
export function focusOn(view: object, row: Row, token?: Token, chosen = false): Focus | undefined {
  if (!row.origin) return undefined;
  const focus = { ...row.origin, view, whole: row.whole, note: row.note };
  if (token?.value && chosen) {
    const { name } = token.value;
    return {
      view,
      function: focus.function,
      span: null,
      value: name,
      note: token.value.describe(),
    };
  }
  return { ...focus, ...token?.argument };
}

/** Ties the rows inside `container` to the thread. */
export function followPointer(container: HTMLElement, thread: Thread, view: object): void {
  const focusAt = (target: EventTarget | null, chosen: boolean): Focus | undefined => {
    const token = target instanceof Element ? tokenOfElement.get(target) : undefined;
    for (let at = target; at instanceof Element; at = at.parentElement) {
      const row = rowOfElement.get(at);
      if (row) return focusOn(view, row, token, chosen || at === target);
    }
    return undefined;
  };
  let pointed: EventTarget | null = null;
  // Not `pointerover`, which also fires when rows scroll or change under a resting pointer.
  container.addEventListener("pointermove", ({ target }) => {
    if (target !== pointed) thread.point(focusAt(target, false));
    pointed = target;
  });
  container.addEventListener("pointerleave", () => {
    pointed = null;
    thread.point(undefined);
  });
  container.addEventListener("click", ({ target }) => {
    thread.pin(focusAt(target, true));
  });
}

export function markOf(row: Row, focus: Focus | undefined): Mark | undefined {
  if (!focus || !row.origin) return undefined;
  if (row.origin.function === focus.function) {
    if (row.block !== undefined && row.block === focus.edge?.from) return "pred";
    const value = focus.value === undefined ? undefined : row.values?.get(focus.value);
    if (value && tokensOf(row).some((token) => token.value === value)) {
      if (value.def === undefined) return "related";
      return value.def === row.origin.statement ? "def" : "use";
    }
  }
  if (row.origin.span && row.origin.span === focus.span) return "same";
  return kinship(focus, row.origin);
}

/** Brings the marks of a row's element up to date with the focus. */
export function paintRow(element: HTMLElement, row: Row, focus: Focus | undefined): void {
  setData(element, "mark", markOf(row, focus));
  const followed = row.origin?.function === focus?.function ? focus?.value : undefined;
  for (const child of row.values ? element.children : []) {
    const name = tokenOfElement.get(child)?.value?.name;
    child.classList.toggle("followed", name !== undefined && name === followed);
  }
}

/** The index of the first row with the strongest mark that any has, or -1. */
export function bestMatch(marks: (Mark | undefined)[]): number {
  const strong = marks.findIndex((mark) => mark === "same" || mark === "def");
  return strong >= 0 ? strong : marks.findIndex((mark) => mark !== undefined);
}
