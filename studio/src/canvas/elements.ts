// A scene's nodes, notes and wires, as React Flow takes them.
import type { Edge, Node, XYPosition } from "@xyflow/react";

import type { WireEnd } from "../engine/commands";
import type { NodeType, Note, Pair, SceneNode, Topics } from "../engine/topics";

export type CardNode = Node<{ node: SceneNode; type: NodeType | undefined }, "card">;
export type NoteNode = Node<{ note: Note; index: number }, "note">;
export type CanvasNode = CardNode | NoteNode;
/** One that only shows that a parameter names a node has no data. */
export type Wire = Edge<{ end: WireEnd }>;

/** React Flow puts ids into selectors, where a name could mean something else. */
export function idOf(name: string): string {
  return `node-${encodeURIComponent(name)}`;
}

export function nameOf(id: string): string {
  return decodeURIComponent(id.replace("node-", ""));
}

export function placeOf({ x, y }: XYPosition): Pair {
  return [x, y];
}

type Box = Pick<Node, "position" | "width" | "height" | "measured">;

export function boxAt([x, y]: Pair, [width, height]: Pair): Box {
  return { position: { x, y }, width, height, measured: { width, height } };
}

export function nodesOf(graph: Topics["graph"], catalog: Topics["catalog"]): CanvasNode[] {
  const notes = graph.notes.map((note, index): NoteNode => ({
    id: `note-${index}`,
    type: "note",
    className: note.isFrame ? "frame" : "",
    data: { note, index },
    selectable: false,
    zIndex: note.isFrame ? -2 : -1,
    ...boxAt(note.place, note.size),
  }));
  const cards = graph.nodes.map((node): CardNode => ({
    id: idOf(node.name),
    type: "card",
    data: { node, type: catalog.types.find(({ name }) => name === node.type) },
    ...boxAt(node.place, catalog.nodeSize),
  }));
  return [...notes, ...cards];
}

export function wiresOf(graph: Topics["graph"]): Wire[] {
  const names = new Set(graph.nodes.map(({ name }) => name));
  return graph.nodes.flatMap(({ name: user, inputs, references }) =>
    [...inputs, ...references].flatMap((source, input): Wire[] => {
      const ends = {
        id: `${idOf(user)}/${input}`,
        source: idOf(source),
        target: idOf(user),
        selectable: false,
      };
      if (!names.has(source)) return [];
      return input < inputs.length
        ? [{ ...ends, data: { end: { user, input } }, reconnectable: "target" }]
        : [{ ...ends, className: "reference", reconnectable: false }];
    }),
  );
}

/** Whether all of `inner` lies in `outer`. */
export function isWithin(inner: CanvasNode, outer: CanvasNode): boolean {
  const [x, y] = [inner.position.x - outer.position.x, inner.position.y - outer.position.y];
  return (
    Math.min(x, y) >= 0 &&
    x + (inner.width ?? 0) <= (outer.width ?? 0) &&
    y + (inner.height ?? 0) <= (outer.height ?? 0)
  );
}

/** The wire that passes nearest to the middle of a node, if one passes behind it. */
export function wireBehind(node: Box, nodes: CanvasNode[], wires: Wire[]): Wire | undefined {
  const { width = 0, height = 0 } = node;
  const places = new Map(nodes.map(({ id, position }) => [id, position]));
  let [nearest, least] = [undefined as Wire | undefined, 1];
  for (const wire of wires) {
    const [from, to] = [places.get(wire.source), places.get(wire.target)];
    if (!wire.data || !from || !to) continue;
    // A wire leaves and arrives level, as a smooth step does. Offsets are from corner to corner.
    for (let t = 0; t <= 1; t += 1 / 32) {
      const x = (from.x + width / 2) * (1 - t) + (to.x - width / 2) * t - node.position.x;
      const y = from.y + (to.y - from.y) * t * t * (3 - 2 * t) - node.position.y;
      const away = Math.max(Math.abs((2 * x) / width), Math.abs((2 * y) / height));
      if (away < least) [nearest, least] = [wire, away];
    }
  }
  return nearest;
}
