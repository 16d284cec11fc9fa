/** Boxes of rows joined by arrows: what the control flow graph and the call graph are drawn as. */

import { h, place, setData, svg, type Rectangle } from "../dom";
import type { Row } from "../rows/row";
import type { FlowEdge, Focus, Thread } from "../thread";
import { layOut, type Layout, type Point, type Size } from "./layout";
import * as rowElement from "./row-element";
import { CHARACTER_WIDTH, ROW_HEIGHT } from "./row-element";
import { Viewport } from "./viewport";

export interface Box {
  id: string;
  kind: string;
  rows: Row[];
  group?: string;
}

export interface Arrow {
  from: string;
  to: string;
  kind: string;
  back?: boolean;
  label?: string;
  /** What pointing at it means. */
  row?: Row;
  edge?: FlowEdge;
}

export interface Diagram {
  /** While this stays the same, so do the user's pan and zoom. */
  subject: string;
  direction: "TB" | "LR";
  boxes: Box[];
  arrows: Arrow[];
  groups: { id: string; label: string; group?: string }[];
}

const WIDEST_ROW = 64;
const BOX_PADDING = { x: 22, y: 2 };
const LABEL = { characterWidth: 6.2, padding: 10, height: 16 };

export function layOutDiagram(diagram: Diagram, signal: AbortSignal): Promise<Layout> {
  const boxes = diagram.boxes.map(({ id, group, rows }) => ({ id, group, ...boxSize(rows) }));
  const arrows = diagram.arrows.map(({ from, to, back, label }) => {
    return { from, to, back, label: label ? labelSize(label) : undefined };
  });
  return layOut({ ...diagram, boxes, arrows }, signal);
}

function boxSize(rows: Row[]): Size {
  const length = ({ text, aside }: Row): number => text.length + (aside ? aside.length + 2 : 0);
  const widest = rows.reduce((most, row) => Math.max(most, length(row)), 0);
  return {
    width: Math.min(widest, WIDEST_ROW) * CHARACTER_WIDTH + BOX_PADDING.x,
    height: rows.length * ROW_HEIGHT + BOX_PADDING.y,
  };
}

function labelSize(label: string): Size {
  return { width: label.length * LABEL.characterWidth + LABEL.padding, height: LABEL.height };
}

export class DiagramView {
  readonly element: HTMLElement;
  private readonly viewport: Viewport;
  private subject = "";
  private rows: { row: Row; element: HTMLElement; area: Rectangle }[] = [];
  private arrows: { arrow: Arrow; element: SVGElement }[] = [];

  constructor(
    label: string,
    private readonly thread: Thread,
    private readonly view: object,
    signal: AbortSignal,
  ) {
    this.viewport = new Viewport(label);
    this.element = this.viewport.element;
    rowElement.followPointer(this.viewport.canvas, thread, view);
    thread.focus.watch((focus) => {
      this.paint(focus);
      if (focus && focus.view !== view && thread.isFresh) this.reveal(focus);
    }, signal);
  }

  show(diagram: Diagram, layout: Layout): void {
    [this.rows, this.arrows] = [[], []];
    const groups = zip(diagram.groups, layout.groups, ({ label }, area) =>
      place(h("div", { class: "group" }, label), area),
    );
    const arrows = zip(diagram.arrows, layout.arrows, (arrow, at) => this.drawArrow(arrow, at));
    const boxes = zip(diagram.boxes, layout.boxes, (box, area) => this.drawBox(box, area));
    const { width, height } = layout;
    this.viewport.canvas.replaceChildren(...groups, svg("svg", { width, height }, ...arrows));
    this.viewport.canvas.append(...boxes);
    this.viewport.setContent(layout, layout.boxes[0], diagram.subject !== this.subject);
    this.subject = diagram.subject;
    this.paint(this.thread.focus.value);
  }

  private drawBox(box: Box, area: Rectangle): HTMLElement {
    const element = place(h("div", { class: "box", "data-kind": box.kind }), area);
    for (const [index, row] of box.rows.entries()) {
      const line = element.appendChild(rowElement.drawRow(row));
      if (row.text.length > WIDEST_ROW) line.title = row.text;
      const top = area.top + index * ROW_HEIGHT;
      this.rows.push({ row, element: line, area: { ...area, top, height: ROW_HEIGHT } });
    }
    return element;
  }

  private drawArrow(arrow: Arrow, { points, label }: Layout["arrows"][number]): SVGElement {
    const d = curve(points);
    const element = svg(
      "g",
      { class: "arrow", "data-kind": arrow.kind, "data-back": arrow.back ? "" : undefined },
      svg("path", { class: "halo", d }),
      svg("path", { class: "shaft", d }),
      svg("path", { class: "head", d: "M0 0L-8 -4V4Z", transform: arrowhead(points) }),
      arrow.label && svg("text", { x: label.x, y: label.y }, arrow.label),
    );
    if (arrow.row) rowElement.standFor(element, arrow.row);
    this.arrows.push({ arrow, element });
    return element;
  }

  private paint(focus: Focus | undefined): void {
    for (const { row, element } of this.rows) rowElement.paintRow(element, row, focus);
    for (const { arrow, element } of this.arrows) {
      const { edge, row } = arrow;
      const here = row?.origin?.function === focus?.function;
      const taken = here && edge && edge.from === focus?.edge?.from && edge.to === focus.edge.to;
      setData(element, "mark", taken ? "same" : row && rowElement.markOf(row, focus));
    }
  }

  private reveal(focus: Focus): void {
    const best = rowElement.bestMatch(this.rows.map(({ row }) => rowElement.markOf(row, focus)));
    const area = this.rows[best]?.area;
    if (area) this.viewport.reveal(area);
  }
}

function zip<A, B, R>(as: A[], bs: B[], join: (a: A, b: B) => R): R[] {
  return as.flatMap((a, index) => (bs[index] === undefined ? [] : [join(a, bs[index])]));
}

/** A smooth path from the first point to the last, bent towards those between. */
function curve(points: Point[]): string {
  const segments = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0) return `M${x} ${y}`;
    if (!next) return `L${x} ${y}`;
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return segments.join("");
}

function arrowhead(points: Point[]): string {
  const [from, to] = points.slice(-2);
  if (!from || !to) return "";
  const degrees = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return `translate(${to.x} ${to.y}) rotate(${degrees})`;
}
