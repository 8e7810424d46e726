import "./shell/theme.css";

import { createRoot } from "react-dom/client";

import { connect, type Link, useStanding } from "./engine/engine";
import { Studio } from "./shell/Studio";
import { view } from "./viewport/view";
import { canDraw } from "./viewport/webgl";

export function startStudio(link: Link): void {
  if (canDraw()) connect(link, (picture, packet) => view().show(picture, packet));
  else useStanding.setState("unable");
  createRoot(document.getElementById("studio") as HTMLElement).render(<Studio />);
}
