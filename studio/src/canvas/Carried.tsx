import type { ComponentProps, ReactNode } from "react";

import { useShift } from "./useCarrying";

/** The box of a node or a note. A drag moves it, and does not draw its children again. */
export function Carried({
  node,
  style,
  ...rest
}: ComponentProps<"div"> & { node: string }): ReactNode {
  const shift = useShift(node);
  const moved = shift && { translate: `${shift.x}px ${shift.y}px`, willChange: "translate" };
  return <div style={{ ...style, ...moved }} {...rest} />;
}
