/** The one thread through all panes: what the user points at, and what counts as its kin. */

import type { Span } from "./api/types";
import { Signal } from "./signal";

/** Where a line of some pane came from. Ids mean something only within their function. */
export interface Origin {
  span: Span | null;
  function?: string;
  statement?: number;
  /** The statement that this one is a copy of. */
  copyOf?: number;
  insn?: number;
}

export interface FlowEdge {
  from: number;
  to: number;
}

export interface Focus extends Origin {
  /** The view that the user is in, which must not scroll from under the pointer. */
  view: object;
  /** A sentence about it, for that view's pane to show. */
  note?: string;
  /** Whether all code from within the span is meant, as for an expression in the source. */
  whole?: boolean;
  /** An SSA name or a pseudo register. */
  value?: string;
  /** The edge that a PHI argument arrives on. */
  edge?: FlowEdge;
  /** A word of the source, which may name a variable. */
  word?: { text: string; file: string; line: number };
}

/** `same`: the very code, at another stage. `related`: other code from the same source text. */
export type Kinship = "same" | "related";

export class Thread {
  /** What is under the pointer, or else what was last clicked or reached by keyboard. */
  readonly focus = new Signal<Focus | undefined>(undefined);
  /** Whether the focus is new, rather than the pinned one showing again, so views should scroll. */
  isFresh = false;
  private pinned: Focus | undefined;

  point(focus: Focus | undefined): void {
    this.isFresh = focus !== undefined;
    this.focus.set(focus ?? this.pinned);
  }

  pin(focus: Focus | undefined): void {
    this.pinned = focus;
    this.point(focus);
  }

  clear(): void {
    this.pin(undefined);
  }
}

/** A span, then the calls that it was inlined through, innermost first. */
export function inlineChain(span: Span | null | undefined): Span[] {
  const chain = [];
  for (let link = span; link; link = link.inlined_at) chain.push(link);
  return chain;
}

export function contains(outer: Span, inner: Span): boolean {
  return (
    outer.file === inner.file &&
    (outer.line - inner.line || outer.column - inner.column) <= 0 &&
    (outer.end_line - inner.end_line || outer.end_column - inner.end_column) >= 0
  );
}

function sameText(a: Span, b: Span): boolean {
  return contains(a, b) && contains(b, a);
}

/** Whether two spans are one text and, as far as both were inlined, one inlined copy of it. */
function sameCopy(a: Span, b: Span): boolean {
  return sameText(a, b) && (!a.inlined_at || !b.inlined_at || sameCopy(a.inlined_at, b.inlined_at));
}

function sameCode(a: Origin, b: Origin): boolean {
  if (a.function === undefined || a.function !== b.function) return false;
  if (a.insn !== undefined && b.insn !== undefined) return a.insn === b.insn;
  if (a.statement === undefined || b.statement === undefined) return false;
  return a.statement === b.statement || a.copyOf === b.statement || b.copyOf === a.statement;
}

export function kinship(focus: Focus, origin: Origin): Kinship | undefined {
  if (sameCode(focus, origin)) return "same";
  const [span, other] = [focus.span, origin.span];
  if (!span || !other) return undefined;
  if (focus.whole) {
    const chain = inlineChain(other);
    if (chain.some((link) => sameText(span, link))) return "same";
    return chain.some((link) => contains(span, link)) ? "related" : undefined;
  }
  // Inlined code is kin to its text in the callee and to the call, and a call to what replaced it.
  const related =
    inlineChain(span).some((link) => sameCopy(link, other)) ||
    inlineChain(other.inlined_at).some((call) => sameCopy(span, call));
  return related ? "related" : undefined;
}

/** The colour of a source line in every pane. Steps of the golden angle keep neighbours apart. */
export function hueOf(line: number): number {
  return Math.round(line * 137.5) % 360;
}
