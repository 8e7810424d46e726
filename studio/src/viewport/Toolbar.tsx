import { Focus, Move, Rotate3d, Scaling } from "lucide-react";
import type { ReactNode } from "react";

import { send, useTopics } from "../engine/engine";
import type { Switch } from "../engine/topics";
import { toggleHandles, usePage } from "../shell/page";
import { Choice, NumberField } from "../widgets/fields";
import { IconButton } from "../widgets/IconButton";
import { view } from "./view";

const shownSwitches: [Switch, string][] = [
  ["shadows", "Shadows"],
  ["translucent", "See-through"],
  ["pins", "Pins"],
  ["contacts", "Contacts"],
  ["boxes", "Boxes"],
  ["grains", "Grain"],
  ["axes", "Axes"],
];

export function Toolbar(): ReactNode {
  const { style, strainRange, switches } = useTopics((all) => all.view);
  return (
    <div className="toolbar">
      <Choice
        label="How surfaces are drawn"
        value={style}
        choices={[
          ["lit", "Lit"],
          ["wireframe", "Wireframe"],
          ["position", "Position"],
          ["normal", "Normal"],
          ["strain", "Strain"],
        ]}
        onChoose={(chosen) => send("setStyle", { style: chosen })}
      />
      {style === "strain" && (
        <NumberField
          label="The strain that takes the full colour, in per cent"
          value={100 * strainRange}
          step={strainRange}
          range={[0.01, 1000]}
          onEnter={(text) => send("setStrainRange", { percent: text })}
        />
      )}
      {shownSwitches.map(([name, label]) => (
        <button
          key={name}
          className="chip"
          aria-pressed={switches[name]}
          onClick={() => send("toggle", { name })}
        >
          {label}
        </button>
      ))}
    </div>
  );
}

const handleButtons = [
  ["translate", Move, "Handles to move"],
  ["rotate", Rotate3d, "Handles to turn"],
  ["scale", Scaling, "Handles to scale"],
] as const;

export function HandleBar(): ReactNode {
  const handleMode = usePage((page) => page.handleMode);
  return (
    <div className="plate handle-bar">
      {handleButtons.map(([mode, icon, label]) => (
        <IconButton
          key={mode}
          icon={icon}
          label={label}
          isOn={mode === handleMode}
          onClick={() => toggleHandles(mode)}
        />
      ))}
      <IconButton
        icon={Focus}
        label="Frame the selection"
        onClick={() => void view().frameSelection()}
      />
    </div>
  );
}
