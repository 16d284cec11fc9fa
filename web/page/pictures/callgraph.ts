/** The call graph, with what became of each symbol and each call. */

import type { CallGraph, CallGraphEdge, CallGraphNode } from "../api/types";
import type { Arrow, Box, Diagram } from "../views/diagram";

/** Past this many symbols, only one function and its neighbours are drawn. */
export const MOST_SYMBOLS = 60;

export function callGraphDiagram(graph: CallGraph, around?: string): Diagram {
  const calls = Map.groupBy(graph.edges, (edge) =>
    JSON.stringify([edge.caller, edge.callee, edge.inline_failed, edge.inline_obstacle]),
  );
  const byName = new Map(graph.nodes.map((node) => [node.name, node]));
  // A call that was not inlined, to a function that has no code, can only have been removed.
  const isGone = ({ caller, callee, inline_failed }: CallGraphEdge): boolean => {
    const [from, to] = [byName.get(caller), byName.get(callee)];
    const wasPassedOver = inline_failed === "not considered" && from?.reachable === true;
    return wasPassedOver && to?.defined === true && !to.emitted;
  };
  const inlined = new Set(
    graph.edges.filter((it) => it.inline_failed === null).map((it) => it.callee),
  );
  const arrows = [
    ...[...calls.values()].flatMap(([first, ...rest]) =>
      first ? [callArrow(first, rest, isGone(first))] : [],
    ),
    ...graph.references.map(({ from, to }): Arrow => ({ from, to, kind: "reference" })),
  ].filter(({ from, to }) => around === undefined || from === around || to === around);
  const joined = new Set([around, ...arrows.flatMap(({ from, to }) => [from, to])]);
  const nodes = graph.nodes.filter(({ name }) => around === undefined || joined.has(name));
  const dead = new Set(nodes.filter((node) => !node.reachable).map((node) => node.name));
  // The prefix keeps names such as `constructor` apart from the layout package's own properties.
  return {
    subject: `calls ${around ?? ""}`,
    groups: [],
    boxes: nodes.map((node) => ({
      ...symbolBox(node, inlined.has(node.name)),
      id: `@${node.name}`,
    })),
    arrows: arrows.map((arrow) => ({
      ...arrow,
      from: `@${arrow.from}`,
      to: `@${arrow.to}`,
      kind: dead.has(arrow.from) ? "dead" : arrow.kind,
    })),
  };
}

function callArrow(call: CallGraphEdge, twins: CallGraphEdge[], isGone: boolean): Arrow {
  const { caller, callee, span, inline_failed: failure } = call;
  const reason = call.inline_obstacle ?? failure;
  const fate: [string, string, string] =
    reason === null
      ? ["inlined", "inlined", "was inlined"]
      : ["call", reason, `was not inlined: ${reason}`];
  const [kind, label, note] = isGone ? ["dead", "removed", "was removed as dead code"] : fate;
  return {
    from: caller,
    to: callee,
    kind,
    label: label + (twins.length > 0 ? ` ×${twins.length + 1}` : ""),
    row: { text: "", origin: { span }, note: `The call from ${caller} to ${callee} ${note}.` },
  };
}

function symbolBox(node: CallGraphNode, wasInlined: boolean): Omit<Box, "id"> {
  const [kind, fate, note] = fateOf(node, wasInlined);
  const name = node.kind === "function" ? `${node.name}()` : node.name;
  const row = {
    origin: { span: node.span, function: node.name },
    note: `${node.name} ${note}${node.address_taken ? " Its address is taken." : ""}`,
  };
  const tags = [fate, node.address_taken && node.kind === "function" && "address taken"];
  const caption = tags.filter(Boolean).join(", ");
  return {
    kind,
    function: node.name,
    rows: [
      { ...row, text: name, kind: "heading" },
      ...(caption ? [{ ...row, text: caption, kind: "caption" as const }] : []),
    ],
  };
}

/** A node's style, caption and explanation. */
function fateOf(node: CallGraphNode, wasInlined: boolean): [string, string, string] {
  if (!node.reachable) {
    return ["dead", "unreachable", "is reached from no entry point, so it is never compiled."];
  }
  if (!node.defined) return ["external", "external", "is defined in some other unit."];
  if (node.needed) {
    const reason = node.public
      ? "can be used from other units"
      : "is marked used, or not optimised";
    return ["entry", "entry point", `${reason}, so it is kept.`];
  }
  if (node.emitted) return ["symbol", "", "is kept because an entry point reaches it."];
  if (wasInlined)
    return ["absorbed", "inlined away", "has no code of its own, since no call to it is left."];
  return ["absorbed", "no use left", "is left out, since every use of it was removed."];
}
