import "./viewport.css";

import { type ReactNode, useEffect, useRef, useState } from "react";

import { useTopics } from "../engine/engine";
import type { Pair } from "../engine/topics";
import { usePage } from "../shell/page";
import { Captions } from "./Captions";
import { takeHover, takePress, takeWheel, toolInForce, useTrace } from "./mouse";
import { HandleBar } from "./Toolbar";
import { view } from "./view";

function TraceShape(): ReactNode {
  const { trace } = useTrace();
  if (!trace) return null;
  const [[x1, y1], [x2, y2]] = [trace.from, trace.to];
  if (trace.kind === "hold") return <circle cx={x2} cy={y2} r={8} />;
  if (trace.kind === "box") return <path className="box" d={`M${x1} ${y1}H${x2}V${y2}H${x1}z`} />;
  const degrees = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
  const length = Math.hypot(x2 - x1, y2 - y1);
  return (
    <path
      className="fling"
      transform={`translate(${x1} ${y1}) rotate(${degrees})`}
      d={`M0 0H${length}m-14 -8l14 8l-14 8`}
    />
  );
}

function Brush(): ReactNode {
  const radius = usePage((page) => page.brushRadius);
  const [at, setAt] = useState<Pair>();
  useEffect(() => {
    const stop = new AbortController();
    const { canvas } = view();
    canvas.addEventListener("pointermove", (event) => setAt([event.offsetX, event.offsetY]), stop);
    canvas.addEventListener("pointerleave", () => setAt(undefined), stop);
    return () => stop.abort();
  }, []);
  return at && <circle cx={at[0]} cy={at[1]} r={radius} />;
}

export function Viewport(): ReactNode {
  const ref = useRef<HTMLElement>(null);
  const isPicking = useTopics((all) => all.picking?.kind);
  const isRecording = useTopics((all) => all.recording !== null);
  const hasBrush = usePage(() => toolInForce() === "brush");
  useEffect(() => {
    const element = ref.current as HTMLElement;
    const { canvas } = view();
    const stop = new AbortController();
    const sizes = new ResizeObserver(() =>
      view().resize([element.clientWidth, element.clientHeight]),
    );
    sizes.observe(element);
    view().resize([element.clientWidth, element.clientHeight]);
    element.prepend(canvas);
    canvas.addEventListener("pointerdown", takePress, stop);
    canvas.addEventListener("pointermove", takeHover, stop);
    canvas.addEventListener("pointerleave", takeHover, stop);
    canvas.addEventListener("wheel", takeWheel, { signal: stop.signal, passive: false });
    return () => {
      sizes.disconnect();
      stop.abort();
    };
  }, []);
  return (
    <section
      className={`viewport ${isRecording ? "recording" : ""} ${isPicking ? "picking" : ""}`}
      aria-label="Viewport"
      ref={ref}
    >
      <svg className="traces">
        <TraceShape />
        {hasBrush && <Brush />}
      </svg>
      {!isPicking && <HandleBar />}
      <Captions />
    </section>
  );
}
