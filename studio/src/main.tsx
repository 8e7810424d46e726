import "./shell/theme.css";

import { createRoot } from "react-dom/client";

import { connect, useStanding } from "./engine/engine";
import { openSocket } from "./engine/socket";
import { Studio } from "./shell/Studio";
import { canDraw } from "./viewport/webgl";
import { view } from "./viewport/view";

if (canDraw()) connect(openSocket, (picture, packet) => view().show(picture, packet));
else useStanding.setState("unable");
createRoot(document.getElementById("studio") as HTMLElement).render(<Studio />);
