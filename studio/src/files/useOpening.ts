import { useEffect } from "react";

import { useTopics } from "../engine/engine";

/** Calls `act` when another document has been opened. */
export function useOpening(act: () => void): void {
  useEffect(
    () =>
      useTopics.subscribe((now, before) => {
        if (now.document.opening !== before.document.opening) act();
      }),
    [act],
  );
}
