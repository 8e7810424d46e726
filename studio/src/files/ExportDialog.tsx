import { type ReactNode, useState } from "react";

import { isInBrowser, send, topics, useTopics } from "../engine/engine";
import { Choice } from "../widgets/fields";
import { Dialog, type Done, show } from "../widgets/overlays";
import { chooseFile } from "./FileDialog";

const formats = [
  [".gif", "GIF", "A film that plays anywhere"],
  [".mp4", "MP4", "A sharper film. It needs ffmpeg"],
  ["-####.png", "PNG", "A picture for each frame"],
  [".glb", "glTF", "Moving meshes, for games and the web"],
  [".usdc", "USD", "Moving meshes, for Houdini, Maya and Blender"],
  [".pc2", "Point cache", "The motion alone, for a mesh that you have"],
  ["-####.obj", "OBJ", "A mesh for each frame"],
  ["-report.json", "Report", "Each frame's measurements"],
] as const;

/** Those that this engine can write. In a browser, it has neither ffmpeg nor OpenUSD. */
function ownFormats(): (readonly [ending: string, name: string, use: string])[] {
  const { canDraw } = topics().catalog;
  return formats
    .filter(
      ([ending]) => (canDraw || !/gif|png/.test(ending)) && (!isInBrowser() || ending !== ".mp4"),
    )
    .map(([ending, name, use]) => [
      isInBrowser() && ending === ".usdc" ? ".usda" : ending,
      name,
      use,
    ]);
}

interface Order {
  ending: string;
  only: string;
}

function ExportDialog({ done }: { done: Done<Order> }): ReactNode {
  const bodies = useTopics((all) => all.bodies);
  const { frames, fps } = useTopics((all) => all.document);
  const [fault] = useTopics((all) => all.cooking.faults);
  const [only, setOnly] = useState("");
  return (
    <Dialog label="Export the shot" className="export" onCancel={done}>
      <label>
        <span className="faint">
          Frames 0 to {frames}, which last {(frames / fps).toFixed(1)} s, of
        </span>
        <Choice
          label="What to export"
          value={only}
          choices={[
            ["", "everything"],
            ...bodies.filter(Boolean).map((name) => [name, name] as const),
          ]}
          onChoose={setOnly}
        />
      </label>
      {fault && (
        <p className="trouble">
          {fault[0] || "The scene"} has a fault, which would stop the export: {fault[1]}
        </p>
      )}
      <div className="cards">
        {ownFormats().map(([ending, name, use], index) => (
          <button
            key={name}
            data-focus={index === 0 || undefined}
            onClick={() => done({ ending, only })}
          >
            <b>{name}</b>
            <span>{use}</span>
          </button>
        ))}
      </div>
      {!topics().catalog.canDraw && (
        <p className="faint">
          A film needs WebGPU, which this browser does not give the engine. Shift+F9 records the
          viewport.
        </p>
      )}
    </Dialog>
  );
}

export async function exportShot(): Promise<void> {
  const order = await show<Order>((done) => <ExportDialog done={done} />);
  if (!order) return;
  const { name } = topics().document;
  const { downloads } = topics().catalog;
  const path = downloads
    ? // A file for each frame makes a folder, and so one archive. A # of the name's own is no number.
      `${downloads}/${order.ending.includes("#") ? `${name}/` : ""}${name.replaceAll("#", "_")}${order.ending}`
    : await chooseFile({
        title: "Export as",
        verb: "Export",
        listed: "all",
        name: name + order.ending,
        note: "Any output of rumple run will do. A run of # stands for the frame's number",
      });
  if (path) send("export", { path, only: order.only ? [order.only] : [] });
}
