// The frames of the shot: those that are kept, the playhead, and the selected nodes' keys.
import { type PointerEvent, type ReactNode, useState } from "react";

import { ask, send, useTopics } from "../engine/engine";
import { followDrag } from "../widgets/drag";
import { openMenu } from "../widgets/menu";

/** In playback it is the frame in view, which a slow simulation holds behind the clock. */
export function usePlayhead(): number {
  return useTopics(({ time }) => (time.isPlaying ? (time.shown ?? 0) : time.playhead));
}

function percent(frame: number, last: number): string {
  return `${100 * Math.min(Math.max(frame / last, 0), 1)}%`;
}

/** The frame under a pointer that was pressed in the ruler. */
function frameFinder(press: PointerEvent, last: number): (x: number) => number {
  const { left, width } = (
    press.currentTarget.closest(".track") as Element
  ).getBoundingClientRect();
  return (x) => Math.round(last * Math.min(Math.max((x - left) / width, 0), 1));
}

/** Round numbers, about eight of them. */
function ticksUpTo(last: number): number[] {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(last / 8)));
  const pitch = power * ([1, 2, 5].find((factor) => last / (power * factor) <= 8) ?? 10);
  return Array.from({ length: Math.ceil((0.93 * last) / pitch) }, (_, index) => index * pitch);
}

function Key({ time, owners, last }: { time: number; owners: string[]; last: number }): ReactNode {
  const frame = useTopics((all) => time * all.document.fps);
  const [draggedTo, setDraggedTo] = useState<number>();
  const remove = (): void => send("moveKeys", { time });
  function drag(press: PointerEvent): void {
    press.stopPropagation();
    if (press.button !== 0) return;
    const frameAt = frameFinder(press, last);
    let to = Math.round(frame);
    followDrag(press, {
      move: ({ x }) => setDraggedTo((to = frameAt(x))),
      end(hasMoved) {
        if (hasMoved) void ask("moveKeys", { time, frame: to }).then(() => setDraggedTo(undefined));
        else send("seek", { frame: Math.max(to, 0) });
      },
    });
  }
  return (
    <div
      className="key"
      role="button"
      tabIndex={0}
      aria-label={`Key at frame ${Math.round(frame)}`}
      title={`${owners.join("\n")}\nDrag to move it. Click it and press Delete to remove it`}
      data-frame={draggedTo}
      style={{ left: percent(draggedTo ?? frame, last) }}
      onPointerDown={drag}
      onKeyDown={(event) => {
        if (event.key !== "Delete" && event.key !== "Backspace") return;
        event.stopPropagation();
        remove();
      }}
      onContextMenu={(event) =>
        openMenu("Key", [{ label: "Remove the key", run: remove }], [event.clientX, event.clientY])
      }
    />
  );
}

function Progress({ last }: { last: number }): ReactNode {
  const { runs } = useTopics((all) => all.time);
  const playhead = usePlayhead();
  return (
    <>
      {runs.map(([from, to]) => (
        <i
          className="kept"
          key={from}
          style={{ left: percent(from, last), width: percent(to - from, last) }}
        />
      ))}
      <i className="playhead" style={{ left: percent(playhead, last) }} />
    </>
  );
}

export function Ruler(): ReactNode {
  const last = useTopics(({ time }) => Math.max(time.last, 1));
  const keys = useTopics((all) => all.keys);
  function scrub(press: PointerEvent): void {
    const frameAt = frameFinder(press, last);
    send("seek", { frame: frameAt(press.clientX) });
    followDrag(press, { move: ({ x }) => send("seek", { frame: frameAt(x) }) });
  }
  return (
    <div className="ruler">
      <div className="track" onPointerDown={scrub}>
        {ticksUpTo(last).map((frame) => (
          <span key={frame} style={{ left: percent(frame, last) }}>
            {frame}
          </span>
        ))}
        <Progress last={last} />
        {keys.map((key) => (
          <Key key={key.time} {...key} last={last} />
        ))}
      </div>
    </div>
  );
}
