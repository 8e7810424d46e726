import { type ReactNode, useState } from "react";

import { send, topics, useTopics } from "../engine/engine";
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

interface Order {
  ending: string;
  only: string;
}

function ExportDialog({ done }: { done: Done<Order> }): ReactNode {
  const bodies = useTopics((all) => all.bodies);
  const { frames, fps } = useTopics((all) => all.document);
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
      <div className="cards">
        {formats.map(([ending, name, use], index) => (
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
    </Dialog>
  );
}

export async function exportShot(): Promise<void> {
  const order = await show<Order>((done) => <ExportDialog done={done} />);
  if (!order) return;
  const path = await chooseFile({
    title: "Export as",
    verb: "Export",
    listed: "all",
    name: topics().document.name + order.ending,
    note: "Any output of rumple run will do. A run of # stands for the frame's number",
  });
  if (path) send("export", { path, only: order.only ? [order.only] : [] });
}
