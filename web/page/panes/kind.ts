/** What a kind of pane has to say about itself, and the things that a pane can show. */

import type { Compilation } from "../api/compilation";
import type { App } from "../app";
import type { Controls, MenuItem } from "../chrome/controls";
import { cfgDiagram, dominatorDiagram } from "../pictures/cfg";
import type { Flow } from "../rows/flow";
import type { Row } from "../rows/row";
import type { State } from "../state/state";
import type { Focus } from "../thread";
import { layOutDiagram, type Diagram } from "../views/diagram";
import type { Layout } from "../views/layout";
import type { Annotator, Margin } from "../views/listing";

export interface PaneKind {
  /** Its name in the state, and so in short links. */
  id: string;
  title: string;
  /** A sentence on what it shows, for a reader who is new to compilers. */
  hint: string;
  /** The ways that it can show its content; the first is the default. */
  views: string[];
  /** The pass whose dump it shows, if that is always the same. */
  pass?: string;
  /** Makes what belongs to one open pane. */
  open(app: App, controls: Controls, lifetime: AbortSignal): PaneParts;
}

export interface PaneParts {
  /** More controls for the pane's header. */
  controls?: HTMLElement[];
  /** Elements above and beside the content. */
  above?: HTMLElement;
  beside?: HTMLElement;
  downloads: MenuItem[];
  /** What the content depends on, besides the compilation and the view. */
  inputs(request: Request): unknown[];
  load(request: Request): Promise<Content> | Content;
  /** Labels for the rows while something has the focus, and a sentence on them. */
  annotate?(focus: Focus, compilation: Compilation): Promise<Annotations | undefined>;
}

export interface Annotations {
  note: string;
  annotator: Annotator;
}

export interface Request {
  compilation: Compilation;
  state: State;
  view: string;
  /** The current function; empty if the unit has none. */
  name: string;
  /** Aborted when the content is no longer wanted. */
  signal: AbortSignal;
}

export type Content = { hint?: string } & (
  | { kind: "rows"; rows: Row[]; margin?: Margin; scrollTo?: (row: Row) => boolean }
  | { kind: "diagram"; diagram: Diagram; layout: Layout }
  | { kind: "message"; text: string }
);

/** More boxes than this take many seconds to lay out, and are too many to read. */
const MOST_BOXES = 500;

export function message(text: string): Content {
  return { kind: "message", text };
}

export async function diagramContent(diagram: Diagram, signal: AbortSignal): Promise<Content> {
  if (diagram.boxes.length > MOST_BOXES) {
    return message(`This graph has over ${MOST_BOXES} boxes. Download it for Graphviz instead.`);
  }
  return { kind: "diagram", diagram, layout: await layOutDiagram(diagram, signal) };
}

export async function flowContent(flow: Flow | undefined, request: Request): Promise<Content> {
  if (!flow) return missingFunction(request.name);
  if (flow.blocks.length === 0) return message("There are no basic blocks until the cfg pass.");
  if (request.view === "Graph") return diagramContent(cfgDiagram(flow), request.signal);
  return {
    ...(await diagramContent(dominatorDiagram(flow), request.signal)),
    hint: "A block dominates those below it: every path from the entry to them goes through it.",
  };
}

export function missingFunction(name: string): Content {
  if (name === "") return message("No function is reachable from an entry point.");
  return message(`${name} has no code of its own at this stage: no call to it is left.`);
}
