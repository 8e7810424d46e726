import { BaseEdge, type EdgeProps, getBezierPath } from "@xyflow/react";
import type { ReactNode } from "react";

import { useIsOffered, useShift } from "./useCarrying";

/** px. React Flow ends a wire at the rim of a socket, which is this far from its dot. */
const socketRadius = 12;

export function WireLine(wire: EdgeProps): ReactNode {
  const [from, to] = [useShift(wire.source), useShift(wire.target)];
  const [path] = getBezierPath({
    ...wire,
    sourceX: wire.sourceX + (from?.x ?? 0) - socketRadius,
    sourceY: wire.sourceY + (from?.y ?? 0),
    targetX: wire.targetX + (to?.x ?? 0) + socketRadius,
    targetY: wire.targetY + (to?.y ?? 0),
  });
  return <BaseEdge path={path} className={useIsOffered(wire.id) ? "offered" : undefined} />;
}
