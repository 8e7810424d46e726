import { type ReactNode, useState } from "react";

import { followDrag } from "./drag";

interface Props {
  direction: "row" | "column";
  /** Of the room, that which the first child starts with. */
  share: number;
  /** If the first is false, the second has all the room. */
  children: [ReactNode, ReactNode];
}

/** Two panels, with a bar between them that can be dragged. */
export function Split({ direction, share: initial, children: [first, second] }: Props): ReactNode {
  const [share, setShare] = useState(initial);
  return (
    <div className={`split ${direction}`}>
      {first && <div style={{ flex: `0 0 ${100 * share}%` }}>{first}</div>}
      {first && (
        <hr
          onPointerDown={(press) => {
            const box = (press.currentTarget.parentElement as Element).getBoundingClientRect();
            followDrag(press, {
              move({ x, y }) {
                const at = direction === "row" ? (x - box.x) / box.width : (y - box.y) / box.height;
                setShare(Math.min(Math.max(at, 0.12), 0.85));
              },
            });
          }}
        />
      )}
      <div>{second}</div>
    </div>
  );
}
