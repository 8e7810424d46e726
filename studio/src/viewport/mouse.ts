// What the mouse does in the viewport.
import { create } from "zustand";

import type { Pointer, Tool } from "../engine/commands";
import { ask, send, topics } from "../engine/engine";
import type { Pair } from "../engine/topics";
import { usePage } from "../shell/page";
import { followDrag } from "../widgets/drag";
import { view } from "./view";

/** rad for each pixel. */
const orbitRate = 0.01;
const lookRate = 0.0026;

/** What is drawn under the pointer while it is dragged. */
export interface Trace {
  kind: "box" | "hold" | "fling";
  from: Pair;
  to: Pair;
}

export const useTrace = create<{ trace: Trace | null }>(() => ({ trace: null }));

function pixelOf({ x, y }: MouseEvent): Pair {
  const { left, top } = view().canvas.getBoundingClientRect();
  return [x - left, y - top];
}

function pointerOf(event: MouseEvent): Pointer {
  return { camera: view().camera.state, size: view().size, pixel: pixelOf(event) };
}

function trace(kind: Trace["kind"], press: MouseEvent, now: MouseEvent): void {
  useTrace.setState({ trace: { kind, from: pixelOf(press), to: pixelOf(now) } });
}

/** Turns a drag into steps across and down, in pixels. */
function inSteps(
  press: PointerEvent,
  step: (across: number, down: number) => void,
): (event: PointerEvent) => void {
  let last = press;
  return (event) => {
    step(event.x - last.x, event.y - last.y);
    last = event;
  };
}

function orbit(across: number, down: number): void {
  view().camera.orbit(-orbitRate * across, orbitRate * down);
}

function pan(across: number, down: number): void {
  const pixel = view().camera.span / view().size[1];
  view().camera.travel([-across * pixel, down * pixel, 0]);
}

function fly(press: PointerEvent): void {
  const { camera } = view();
  const held = new Set<string>();
  const stop = new AbortController();
  for (const type of ["keydown", "keyup"] as const) {
    const note = (event: KeyboardEvent): void => {
      event.preventDefault();
      held[type === "keydown" ? "add" : "delete"](event.code.replace(/^Key|Left$|Right$/, ""));
    };
    addEventListener(type, note, { signal: stop.signal });
  }
  let last = performance.now();
  function glide(): void {
    if (stop.signal.aborted) return;
    const now = performance.now();
    const pace = (held.has("Shift") ? 3 : 1) / (held.has("Alt") ? 3 : 1);
    const way = 0.6 * camera.distance * pace * Math.min((now - last) / 1000, 0.2);
    const axis = (less: string, more: string): number => way * (+held.has(more) - +held.has(less));
    if (held.size > 0) camera.travel([axis("A", "D"), axis("Q", "E"), axis("W", "S")]);
    last = now;
    requestAnimationFrame(glide);
  }
  glide();
  view().isFlying = true;
  followDrag(press, {
    move: inSteps(press, (across, down) => camera.lookAround(lookRate * across, -lookRate * down)),
    end() {
      stop.abort();
      view().isFlying = false;
    },
  });
}

/** Seams and dabs have one tool each. */
export function toolInForce(): Tool | undefined {
  const kind = topics().picking?.kind;
  return kind && ({ points: usePage.getState().tool, seams: "side", dabs: "brush" } as const)[kind];
}

function pick(press: PointerEvent, tool: Tool): void {
  const { brushRadius: radius, brushValue: value } = usePage.getState();
  const removes = press.ctrlKey || press.metaKey;
  const stroke = (used: Tool, event: PointerEvent): void =>
    send("stroke", {
      ...pointerOf(event),
      tool: used,
      corner: pixelOf(press),
      radius,
      value,
      removes,
    });
  const turn = inSteps(press, orbit);
  let last = press;
  if (tool === "brush") stroke(tool, press);
  followDrag(press, {
    move(event) {
      if (tool === "brush" && Math.hypot(event.x - last.x, event.y - last.y) < radius / 3) return;
      last = event;
      if (tool === "brush") stroke(tool, event);
      else if (tool === "point") trace("box", press, event);
      else turn(event);
    },
    end(hasMoved) {
      if (tool === "point" && hasMoved) stroke("box", last);
      if (tool !== "brush" && !hasMoved) stroke(tool, press);
      send("endGesture");
      useTrace.setState({ trace: null });
    },
  });
}

/** Takes hold of a body if it may, and otherwise moves the camera. A click selects. */
function reach(press: PointerEvent): void {
  const { time, document } = topics();
  const mayGrab = time.isPlaying || press.ctrlKey || press.metaKey || document.heritage === "jello";
  const grabbed = mayGrab
    ? ask("grab", { ...pointerOf(press), otherWay: press.shiftKey })
    : Promise.resolve();
  const moveCamera = inSteps(press, press.shiftKey ? pan : orbit);
  // Each step waits for the engine to say what was hit, and they keep their order.
  followDrag(press, {
    move: (event) =>
      void grabbed.then((grip) => {
        if (grip === "hold" || grip === "fling") {
          send("lead", pointerOf(event));
          trace(grip, press, event);
        } else if (grip !== "ripple") {
          moveCamera(event);
        }
      }),
    end: (hasMoved) =>
      void grabbed.then((grip) => {
        send("letGo");
        if (!hasMoved && grip !== "ripple")
          send("click", { ...pointerOf(press), adds: press.shiftKey });
        useTrace.setState({ trace: null });
      }),
  });
}

export function takePress(press: PointerEvent): void {
  if (view().handles.isHeld) return;
  const tool = toolInForce();
  const isJello = topics().document.heritage === "jello";
  if (press.button === 2 && !isJello) fly(press);
  else if (press.button === 1 || (press.shiftKey && (tool || press.altKey)))
    followDrag(press, { move: inSteps(press, pan) });
  else if (press.button === 2 || press.altKey) followDrag(press, { move: inSteps(press, orbit) });
  else if (tool) pick(press, tool);
  else reach(press);
}

/** The latest that the engine has not been told of, while it is still busy with one. */
let hovering: { next?: PointerEvent } | undefined;

/** Has the side or the border shown that a click would take. */
export function takeHover(event: PointerEvent): void {
  const tool = toolInForce();
  if ((tool !== "side" && tool !== "border") || event.buttons !== 0) return;
  if (hovering) {
    hovering.next = event;
    return;
  }
  hovering = {};
  void ask("hover", {
    ...pointerOf(event),
    tool: event.type === "pointerleave" ? "point" : tool,
  }).then(() => {
    const next = hovering?.next;
    hovering = undefined;
    if (next) takeHover(next);
  });
}

export function takeWheel(event: WheelEvent): void {
  event.preventDefault();
  const { camera } = view();
  // A notch is about 100 pixels, or 3 lines. A pinch on a touchpad comes with Ctrl, in small steps.
  const notches = event.deltaY / (event.deltaMode === 0 ? 100 : 3);
  camera.setDistance(
    camera.distance * 0.88 ** -(event.ctrlKey ? Math.min(Math.max(8 * notches, -1), 1) : notches),
  );
}
