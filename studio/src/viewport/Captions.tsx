// The words and signs that stand over the picture.
import { type ReactNode, useEffect, useState } from "react";

import { showNode } from "../actions/edit";
import { send, useTopics } from "../engine/engine";
import type { Vector } from "../engine/topics";
import { usePage } from "../shell/page";
import { PickBar } from "./PickBar";

function Overlay(): ReactNode {
  const { controls } = useTopics((all) => all.document);
  const { lines } = useTopics((all) => all.overlay);
  const isPlaying = useTopics(({ time }) => time.isPlaying);
  if (controls.length + lines.length === 0) return null;
  return (
    <div className="plate overlay">
      {controls.length > 0 && (
        <p className="controls">
          {[
            ...controls,
            { keys: "R", name: "restart" },
            { keys: "T", name: "start-up values" },
            { keys: "P", name: isPlaying ? "running" : "paused" },
          ].map(({ keys, name }) => (
            <span key={keys}>
              <kbd>{keys.split("").join(" ")}</kbd> {name}
            </span>
          ))}
        </p>
      )}
      {lines.map((line, index) => (
        <p key={index}>{line}</p>
      ))}
    </div>
  );
}

/** The wind from above, and beside that how far it blows up or down. */
function WindRose({ wind: [x, y, z] }: { wind: Vector }): ReactNode {
  const zUp = useTopics((all) => all.document.zUp);
  const arrow = (length: number): string => `M0 0H${length}m-7 -5l7 5l-7 5`;
  return (
    <svg className="plate wind" viewBox="-48 -52 124 100" role="img" aria-label="The wind">
      <text x={-43} y={-38}>
        Wind
      </text>
      <text x={54} y={-38}>
        {zUp ? "Z" : "Y"}
      </text>
      <circle r={34} />
      <line x1={58} x2={58} y1={-32} y2={32} />
      {Math.hypot(x, z) > 1e-6 && (
        <path d={arrow(34)} transform={`rotate(${(Math.atan2(z, x) * 180) / Math.PI})`} />
      )}
      {Math.abs(y) > 1e-6 && (
        <path
          d={arrow(16 + 16 * Math.abs(y))}
          transform={`translate(58) rotate(${y > 0 ? -90 : 90})`}
        />
      )}
    </svg>
  );
}

/** It shows only once the work has lasted long enough to be waited for. */
function Working(): ReactNode {
  const { playhead, shown } = useTopics((all) => all.time);
  const [isLong, setIsLong] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setIsLong(true), 400);
    return () => clearTimeout(timer);
  }, []);
  const isSimulating = shown !== null && shown < playhead;
  return (
    isLong && (
      <div className="plate">
        {isSimulating ? <progress value={shown} max={playhead} /> : <progress />}
        {isSimulating ? `Simulating up to frame ${playhead}: at ${shown}` : "Cooking"}
        <button className="button" onClick={() => send("halt")}>
          Stop
        </button>
      </div>
    )
  );
}

function Fault(): ReactNode {
  const isStale = useTopics(({ time }) => time.isStale);
  const node = useTopics(({ time }) => time.culprit);
  const text = useTopics(({ cooking }) => cooking.faults.find(([name]) => name === node)?.[1]);
  return (
    text && (
      <div className="plate trouble" role="alert">
        {isStale && "This is the last good picture. "}
        {text}
        {node && (
          <button className="button" onClick={() => showNode(node)}>
            Show the node
          </button>
        )}
      </div>
    )
  );
}

function Foot(): ReactNode {
  const isWorking = useTopics(({ time }) => time.isBusy && !time.isPlaying);
  const strain = useTopics(
    ({ view }) => view.style === "strain" && Number((100 * view.strainRange).toPrecision(3)),
  );
  const recording = useTopics((all) => all.recording);
  const isJello = useTopics((all) => all.document.heritage === "jello");
  const lacksHandles = useTopics((all) => !all.handles && !all.picking);
  const wantsHandles = usePage((page) => page.handleMode !== null);
  return (
    <div className="foot">
      {recording && (
        <div className="plate trouble">
          Recording to {recording.pattern}: {recording.count} files so far.{" "}
          {isJello ? "Space" : "Shift+F9"} stops it
        </div>
      )}
      <Fault />
      {wantsHandles && lacksHandles && (
        <div className="plate">Click a body, or select one node that has geometry</div>
      )}
      {strain && (
        <div className="plate">
          Strain since frame 0: blue −{strain}%, red +{strain}%
        </div>
      )}
      {isWorking && <Working />}
      <PickBar />
    </div>
  );
}

export function Captions(): ReactNode {
  const wind = useTopics(({ overlay }) => overlay.wind);
  const isPicking = useTopics((all) => all.picking !== null);
  return (
    <>
      {!isPicking && <Overlay />}
      {!isPicking && wind && <WindRose wind={wind} />}
      <Foot />
    </>
  );
}
