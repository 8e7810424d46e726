import "./timeline.css";

import { Pause, Play, SkipBack, StepBack, StepForward } from "lucide-react";
import type { ReactNode } from "react";

import { send, useTopics } from "../engine/engine";
import { Choice, NumberField } from "../widgets/fields";
import { IconButton } from "../widgets/IconButton";
import { Ruler, usePlayhead } from "./Ruler";

function FrameField(): ReactNode {
  const playhead = usePlayhead();
  return (
    <NumberField
      label="Frame"
      value={playhead}
      step={0.3}
      range={[0, Infinity]}
      isWhole
      onEnter={(text) => send("enter", { node: "", parameter: "playhead", text })}
    />
  );
}

export function Timeline(): ReactNode {
  const isPlaying = useTopics(({ time }) => time.isPlaying);
  const ending = useTopics(({ time }) => time.ending);
  return (
    <section className="timeline" aria-label="Timeline">
      <IconButton icon={SkipBack} label="Restart" onClick={() => send("restart")} />
      <IconButton
        icon={StepBack}
        label="Back one frame"
        onClick={() => send("step", { back: true })}
      />
      <IconButton
        icon={isPlaying ? Pause : Play}
        className="play"
        label={isPlaying ? "Pause" : "Play"}
        onClick={() => send("play")}
      />
      <IconButton icon={StepForward} label="On one frame" onClick={() => send("step")} />
      <FrameField />
      <Ruler />
      <Choice
        label="What playback does at the last frame"
        value={ending}
        choices={[
          ["loop", "Loop"],
          ["stop", "Stop"],
          ["go_on", "Go on"],
        ]}
        onChoose={(chosen) => send("setEnding", { ending: chosen })}
      />
    </section>
  );
}
