import type { PointerEvent as ReactPointerEvent } from "react";

/** Pixels that a press may move, and still be a click. */
export const clickSlack = 4;

interface Drag {
  /** From when it has gone further than a click. */
  move(event: PointerEvent): void;
  end?(hasMoved: boolean): void;
}

/** Follows the pointer from a press until its release, wherever it goes. */
export function followDrag(press: ReactPointerEvent | PointerEvent, drag: Drag): void {
  const stop = new AbortController();
  const { signal } = stop;
  let hasMoved = false;
  const move = (event: PointerEvent): void => {
    hasMoved ||= Math.hypot(event.x - press.clientX, event.y - press.clientY) > clickSlack;
    if (hasMoved) drag.move(event);
  };
  const end = (): void => {
    stop.abort();
    drag.end?.(hasMoved);
  };
  (press.target as Element).setPointerCapture(press.pointerId);
  addEventListener("pointermove", move, { signal });
  addEventListener("pointerup", end, { signal });
  addEventListener("pointercancel", end, { signal });
}
