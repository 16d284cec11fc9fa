/** What GIMPLE and RTL functions share: blocks of rows, joined by edges. */

import type { Block, Loop } from "../api/types";
import type { Row } from "./row";

const ENTRY = 0;
const EXIT = 1;

export interface Flow {
  name: string;
  blocks: (Block & { rows: Row[] })[];
  loops: Loop[];
}

export function isTerminal(block: number): boolean {
  return block === ENTRY || block === EXIT;
}

export function blockName(block: number): string {
  return ["entry", "exit"][block] ?? `bb ${block}`;
}

/** The row that heads a block, with its place in the graph as a note. */
export function blockRow(flow: Flow, block: Block, text: string): Row {
  const loop = flow.loops.find(({ header }) => header === block.id);
  const preds = block.preds.map(blockName).join(", ");
  const note = [
    preds && `Control reaches ${blockName(block.id)} from ${preds}.`,
    block.idom !== null && `Every path to it goes through ${blockName(block.idom)}, its dominator.`,
    loop && `It heads a loop of depth ${loop.depth}.`,
  ];
  return {
    text,
    language: "gimple",
    kind: "block",
    block: block.id,
    origin: { span: null, function: flow.name },
    note: note.filter(Boolean).join(" "),
  };
}

/** The blocks one after another, as a dump lists them. */
export function flowRows(flow: Flow): Row[] {
  const headers = new Set(flow.loops.map((loop) => loop.header));
  return flow.blocks
    .filter((block) => !isTerminal(block.id) || block.rows.length > 0)
    .flatMap((block) => {
      const from = block.preds.length > 0 ? `from ${block.preds.map(blockName).join(", ")}` : "";
      const aside = headers.has(block.id) ? `loop, ${from}` : from;
      return [{ ...blockRow(flow, block, `<bb ${block.id}>:`), aside }, ...block.rows];
    });
}
