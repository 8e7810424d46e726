import { BaseEdge, type EdgeProps, getBezierPath } from "@xyflow/react";
import type { ReactNode } from "react";

/** px. React Flow ends a wire at the rim of a socket, which is this far from its dot. */
const socketRadius = 12;

export function WireLine(ends: EdgeProps): ReactNode {
  const [path] = getBezierPath({
    ...ends,
    sourceX: ends.sourceX - socketRadius,
    targetX: ends.targetX + socketRadius,
  });
  return <BaseEdge path={path} />;
}
