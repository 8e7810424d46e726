// The tools that pick points, sew seams and paint.
import type { ReactNode } from "react";

import type { Tool } from "../engine/commands";
import { send, useTopics } from "../engine/engine";
import { usePage } from "../shell/page";
import { Choice } from "../widgets/fields";

const tools: [tool: Tool, label: string, help: string][] = [
  ["point", "Points", "Click a point, or drag a box. Ctrl removes."],
  ["brush", "Brush", "Drag over the surface. Ctrl removes."],
  ["side", "Side", "Click near a side of the border. A second click takes it back."],
  ["border", "Border", "Click near a border, to pick it all the way round."],
  ["above", "Height", "Click a point, to pick all that is as high. With Ctrl, as low."],
];

function Slider({
  label,
  name,
  range,
}: {
  label: string;
  name: "brushRadius" | "brushValue";
  range: [number, number, number];
}): ReactNode {
  const value = usePage((page) => page[name]);
  const [min, max, step] = range;
  return (
    <label>
      {label}
      <input
        type="range"
        {...{ min, max, step, value }}
        title={String(value)}
        onChange={(event) => usePage.setState({ [name]: event.target.valueAsNumber })}
      />
    </label>
  );
}

export function PickBar(): ReactNode {
  const picking = useTopics((all) => all.picking);
  const tool = usePage((page) => page.tool);
  if (!picking) return null;
  const { kind, node, parameter, groups, isHalfSewn } = picking;
  const help = {
    points: tools.find(([one]) => one === tool)?.[2],
    seams: isHalfSewn
      ? "Now click the side that it is sewn to."
      : "Click a side, and then another. Ctrl+click takes a seam out.",
    dabs: "Drag over the surface. Red is 1, and Ctrl wipes it off.",
  }[kind];
  return (
    <div className="plate pick-bar" role="toolbar" aria-label="Picking">
      <div>
        <b>
          {node}.{parameter}
        </b>
        {kind === "points" &&
          tools.map(([one, label]) => (
            <button
              key={one}
              className="chip"
              aria-pressed={one === tool}
              onClick={() => usePage.setState({ tool: one })}
            >
              {label}
            </button>
          ))}
        {kind === "points" && groups.length > 0 && (
          <Choice
            label="Pick a group"
            value=""
            choices={[["", "Group"], ...groups.map((name) => [name, name] as const)]}
            onChoose={(group) => send("pickGroup", { group })}
          />
        )}
        <button className="button primary" onClick={() => send("endPicking")}>
          Done
        </button>
      </div>
      <div>
        <span className="faint">{help} Alt+drag orbits.</span>
        {(kind === "dabs" || (kind === "points" && tool === "brush")) && (
          <Slider label="Size" name="brushRadius" range={[6, 160, 1]} />
        )}
        {kind === "dabs" && <Slider label="Value" name="brushValue" range={[0, 1, 0.05]} />}
      </div>
    </div>
  );
}
