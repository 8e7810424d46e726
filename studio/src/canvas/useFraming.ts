// Which part of the canvas is in view.
import { getNodesBounds, getViewportForBounds, useReactFlow } from "@xyflow/react";
import { type RefObject, useEffect, useRef } from "react";

import { topics, useTopics } from "../engine/engine";
import type { Topics } from "../engine/topics";
import { idOf, nodesOf, placeOf } from "./elements";
import { canvas } from "./handle";

export const leastZoom = 0.05;
/** px: the size of a node's name, at a zoom of 1. */
const nameSize = 13;

/** Gives menus and keys their way to the canvas, and frames each scene that is opened. */
export function useFraming(): RefObject<HTMLElement | null> {
  const ref = useRef<HTMLElement>(null);
  const flow = useReactFlow();
  const opening = useTopics((all) => all.document.opening);
  useEffect(() => {
    const element = ref.current as HTMLElement;
    function frame(names: string[]): void {
      const { graph, catalog } = topics();
      const ids = new Set(names.map(idOf));
      const shown = nodesOf(graph, catalog).filter(({ id }) => ids.size === 0 || ids.has(id));
      const bounds = shown.length > 0 ? getNodesBounds(shown) : { x: 0, y: 0, width: 1, height: 1 };
      const { clientWidth, clientHeight } = element;
      const most = parseFloat(getComputedStyle(element).fontSize) / nameSize;
      void flow.setViewport(
        getViewportForBounds(bounds, clientWidth, clientHeight, leastZoom, most, "24px"),
      );
    }
    function showsAll({ graph, catalog: { nodeSize } }: Topics): boolean {
      const { left, right, top, bottom } = element.getBoundingClientRect();
      return graph.nodes.every(({ place }) => {
        const middle = { x: place[0] + nodeSize[0] / 2, y: place[1] + nodeSize[1] / 2 };
        const { x, y } = flow.flowToScreenPosition(middle);
        return x > left && x < right && y > top && y < bottom;
      });
    }
    canvas.mounted = {
      element,
      toCanvas: ([x, y]) => placeOf(flow.screenToFlowPosition({ x, y })),
      frame: () => frame(topics().selected),
    };
    frame([]);
    // A new node may push others aside. One who saw them all goes on seeing them.
    const stop = useTopics.subscribe((now, before) => {
      const hasGrown = now.graph.nodes.length > before.graph.nodes.length;
      if (hasGrown && showsAll(before) && !showsAll(now)) frame([]);
    });
    return () => {
      stop();
      canvas.mounted = undefined;
    };
  }, [flow, opening]);
  return ref;
}
