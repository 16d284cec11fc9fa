/** The worker behind `views/layout.ts`. */

import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel } from "@dagrejs/dagre";
import type { Rectangle } from "./dom";
import type { Layout, LayoutRequest } from "./views/layout";

function layOut({ direction, boxes, groups, arrows }: LayoutRequest): Layout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true, compound: true });
  const spacing = { nodesep: 22, edgesep: 14, ranksep: 34, marginx: 12, marginy: 12 };
  graph.setGraph({ rankdir: direction, ...spacing });
  for (const { id } of groups) graph.setNode(id, { width: 0, height: 0 });
  for (const { id, width, height } of boxes) graph.setNode(id, { width, height });
  for (const { id, group } of [...groups, ...boxes]) if (group) graph.setParent(id, group);

  // A back edge goes in reversed, so that a loop's header stays above its body.
  const edges = arrows.map(({ from, to, back, label }, index) => {
    const edge = { v: back ? to : from, w: back ? from : to, name: String(index) };
    graph.setEdge(edge, { ...label, labelpos: "c" });
    return { edge, back };
  });
  layout(graph);

  const rectangle = ({ id }: { id: string }): Rectangle => {
    const { x = 0, y = 0, width, height } = graph.node(id);
    return { left: x - width / 2, top: y - height / 2, width, height };
  };
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    boxes: boxes.map(rectangle),
    groups: groups.map(rectangle),
    arrows: edges.map(({ edge, back }) => {
      const { points = [], x = 0, y = 0, width = 0 } = graph.edge(edge);
      if (edge.v === edge.w) return loopBeside(rectangle({ id: edge.v }), width);
      return { points: back ? points.toReversed() : points, label: { x, y } };
    }),
  };
}

/** An arrow from a box to itself, in the room that the layout leaves on its right. */
function loopBeside(
  { left, top, width, height }: Rectangle,
  labelWidth: number,
): Layout["arrows"][number] {
  const [near, far, middle] = [left + width, left + width + 26, top + height / 2];
  const points = [
    { x: near, y: middle + 7 },
    { x: far, y: middle + 12 },
    { x: far, y: middle - 12 },
    { x: near, y: middle - 7 },
  ];
  return { points, label: { x: far + labelWidth / 2, y: middle } };
}

self.onmessage = ({ data }: MessageEvent<LayoutRequest>) => {
  self.postMessage(layOut(data));
};
