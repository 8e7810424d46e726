// Nodes and notes that are being dragged. The engine hears of it when they are dropped.
import type { OnNodeDrag, XYPosition } from "@xyflow/react";
import { useState } from "react";

import type { Arrangement } from "../engine/commands";
import { ask } from "../engine/engine";
import { type CanvasNode, isWithin, placeOf, type Wire, wireBehind } from "./elements";

export interface Carried {
  places: Map<string, XYPosition>;
  /** The wire that the node would be put into. */
  wire?: Wire;
}

const nothing: Carried = { places: new Map() };

/** `nodes` are where the scene has them. */
function carry(dragged: CanvasNode[], nodes: CanvasNode[], wires: Wire[]): Carried {
  const places = new Map(dragged.map(({ id, position }) => [id, position]));
  const [only] = dragged;
  const before = nodes.find(({ id }) => id === only?.id);
  if (!only || !before || dragged.length > 1) return { places };
  if (only.type === "card") {
    const isLoose = !wires.some(({ source, target }) => source === only.id || target === only.id);
    return {
      places,
      wire: isLoose && only.data.type?.takesInput ? wireBehind(only, nodes, wires) : undefined,
    };
  }
  const [dx, dy] = [only.position.x - before.position.x, only.position.y - before.position.y];
  for (const { id, position } of only.data.note.isFrame
    ? nodes.filter((node) => isWithin(node, before))
    : [])
    places.set(id, { x: position.x + dx, y: position.y + dy });
  return { places };
}

function arrangementOf({ places, wire }: Carried, nodes: CanvasNode[]): Arrangement {
  const moves: Required<Arrangement> = { nodes: [], notes: [] };
  for (const node of nodes) {
    const position = places.get(node.id);
    if (!position) continue;
    const place = placeOf(position);
    if (node.type === "note") moves.notes.push({ note: node.data.index, place });
    else moves.nodes.push({ node: node.data.node.name, place, into: wire?.data?.end });
  }
  return moves;
}

export function useCarrying(
  nodes: CanvasNode[],
  wires: Wire[],
): { carried: Carried } & Record<"onNodeDrag" | "onNodeDragStop", OnNodeDrag<CanvasNode>> {
  const [carried, setCarried] = useState(nothing);
  return {
    carried,
    onNodeDrag: (_event, _node, dragged) => setCarried(carry(dragged, nodes, wires)),
    onNodeDragStop(_event, _node, dragged) {
      const dropped = carry(dragged, nodes, wires);
      setCarried(dropped);
      void ask("arrange", arrangementOf(dropped, nodes)).then(() =>
        setCarried((now) => (now === dropped ? nothing : now)),
      );
    },
  };
}
