// The panels, put together.
import "./shell.css";

import { type DragEvent, type ReactNode, useEffect } from "react";

import { listenToKeys } from "../actions/keyboard";
import { Canvas } from "../canvas/Canvas";
import { Details } from "../details/Details";
import { isInBrowser, lossReason, type Standing, topics, useStanding } from "../engine/engine";
import { offerRecovery, openDropped, openLinked, reopen } from "../files/flows";
import { showStartScreen } from "../files/StartScreen";
import { Plots } from "../timeline/Plots";
import { Timeline } from "../timeline/Timeline";
import { Toolbar } from "../viewport/Toolbar";
import { Viewport } from "../viewport/Viewport";
import { Overlays } from "../widgets/overlays";
import { Split } from "../widgets/Split";
import { MenuBar } from "./MenuBar";
import { usePage } from "./page";
import { StatusLine } from "./StatusLine";

async function begin(): Promise<void> {
  if (topics().document.isDemo) usePage.setState({ showsEditor: false, showsPlots: false });
  if (isInBrowser()) {
    onhashchange = () => void openLinked();
    await reopen();
  }
  if (topics().document.isFresh || !isInBrowser()) await offerRecovery();
  if (topics().document.isFresh && topics().graph.nodes.length === 0) await showStartScreen();
}

function takeDrop(event: DragEvent): void {
  if (event.defaultPrevented || event.dataTransfer.files.length === 0) return;
  event.preventDefault();
  void openDropped(event.dataTransfer);
}

function Panels(): ReactNode {
  const showsEditor = usePage((page) => page.showsEditor);
  const showsPlots = usePage((page) => page.showsPlots);
  useEffect(() => {
    const stop = new AbortController();
    listenToKeys(stop.signal);
    void begin();
    return () => stop.abort();
  }, []);
  return (
    <main
      onDragOver={(event) => event.preventDefault()}
      onDrop={takeDrop}
      onContextMenu={(event) => {
        if (!(event.target as Element).matches("input, textarea")) event.preventDefault();
      }}
    >
      <MenuBar />
      <Split direction="row" share={innerWidth > 1800 ? 0.38 : 0.45}>
        {showsEditor && (
          <Split direction="column" share={0.46}>
            <Details />
            <Canvas />
          </Split>
        )}
        <div className="stage">
          <Toolbar />
          <Viewport />
          <Timeline />
          {showsPlots && <Plots />}
        </div>
      </Split>
      <StatusLine />
      <Overlays />
    </main>
  );
}

const notices: Record<
  Exclude<Standing, "connected">,
  [title: string, text: string, button?: string]
> = {
  connecting: ["Rumple", "Starting…"],
  unable: [
    "The studio cannot draw in this browser",
    "It needs WebGL 2, which the browser's settings may have turned off.",
  ],
  replaced: ["The studio is open in another tab", "Your work went with it.", "Use it here"],
  ended: ["The studio has ended", "You can close this tab."],
  lost: [
    "The studio does not answer",
    "If its program has ended, start it again, and it will offer any work that was not saved.",
    "Try again",
  ],
};

export function Studio(): ReactNode {
  const standing = useStanding();
  if (standing === "connected") return <Panels />;
  const [title, text, button] = notices[standing];
  return (
    <div className="notice">
      <h1>{title}</h1>
      <p className="faint">
        {lossReason === undefined
          ? text
          : `${lossReason}. Any work that this browser has kept is safe.`}
      </p>
      {button && (
        <button className="button primary" onClick={() => location.reload()}>
          {button}
        </button>
      )}
    </div>
  );
}
