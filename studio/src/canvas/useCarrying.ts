// Nodes and notes that are being dragged. The engine hears of it when they are dropped, and so does
// React Flow, which would go through all its nodes and wires at each step of the pointer.
import type { OnNodeDrag, XYPosition } from "@xyflow/react";
import { useLayoutEffect, useState } from "react";
import { create } from "zustand";

import type { Arrangement } from "../engine/commands";
import { ask } from "../engine/engine";
import { type CanvasNode, isWithin, placeOf, type Wire, wireBehind } from "./elements";

interface Carried {
  places: Map<string, XYPosition>;
  /** The wire that the node would be put into. */
  wire?: Wire;
}

const nothing: Carried = { places: new Map() };

/** How far each has been dragged from where React Flow has it, and the id of that wire. */
const useShifts = create<{ shifts: Map<string, XYPosition>; wire?: string }>(() => ({
  shifts: new Map(),
}));

export function useShift(id: string): XYPosition | undefined {
  return useShifts(({ shifts }) => shifts.get(id));
}

export function useIsOffered(id: string): boolean {
  return useShifts(({ wire }) => wire === id);
}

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

/** `dropped` has the places of those that the engine has yet to answer for. */
export function useCarrying(
  nodes: CanvasNode[],
  wires: Wire[],
): { dropped: Carried["places"] } & Record<
  "onNodeDrag" | "onNodeDragStop",
  OnNodeDrag<CanvasNode>
> {
  const [{ places: dropped }, setDropped] = useState(nothing);
  useLayoutEffect(
    () => useShifts.setState({ shifts: new Map(), wire: undefined }),
    [dropped, nodes],
  );
  return {
    dropped,
    onNodeDrag(_event, _node, dragged) {
      const { places, wire } = carry(dragged, nodes, wires);
      const shifts = new Map<string, XYPosition>();
      for (const { id, position } of nodes) {
        const [from, to] = [dropped.get(id) ?? position, places.get(id)];
        if (to) shifts.set(id, { x: to.x - from.x, y: to.y - from.y });
      }
      useShifts.setState({ shifts, wire: wire?.id });
    },
    onNodeDragStop(_event, _node, dragged) {
      const carried = carry(dragged, nodes, wires);
      setDropped(carried);
      void ask("arrange", arrangementOf(carried, nodes)).then(() =>
        setDropped((now) => (now === carried ? nothing : now)),
      );
    },
  };
}
