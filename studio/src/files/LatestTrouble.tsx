import { type ReactNode, useState } from "react";

import { useTopics } from "../engine/engine";

/** What has gone wrong since this appeared, for a dialog that covers the status line. */
export function LatestTrouble({ showsEarlier = false }): ReactNode {
  const latest = useTopics((all) => all.messages.at(-1));
  const [before] = useState(showsEarlier ? undefined : latest?.number);
  return <p className="trouble">{latest?.isTrouble && latest.number !== before && latest.text}</p>;
}
