import type { ReactNode } from "react";

import { Dialog, show } from "../widgets/overlays";
import { type Action, menus } from "./action";

const mouseUses = [
  ["Click", "Select a node, or its body"],
  ["Left drag", "Orbit; on the canvas, select"],
  ["Middle drag", "Pan; so does Shift"],
  ["Wheel", "Zoom"],
  ["Right drag", "Look, and fly with WASDQE"],
  ["Drag a body", "While playing, or with Ctrl"],
  ["Shift+drag it", "Fling it, if it deforms"],
  ["Click water", "A ripple, while playing"],
  ["Alt+drag", "Orbit, even over a body"],
  ["Drag a socket", "Wire it"],
  ["Drag a wire's end", "Rewire it, or drop it"],
  ["Drag onto a wire", "Put a loose node into it"],
  ["Right click", "Add a node, or its menu"],
].map(([key, label]) => ({ key, label }));

function Section({
  title,
  rows,
}: {
  title: string;
  rows: { key?: string; label?: string }[];
}): ReactNode {
  return (
    rows.length > 0 && (
      <section>
        <h2>{title}</h2>
        {rows.map(({ key, label }) => (
          <p key={key}>
            <kbd>{key}</kbd>
            {label}
          </p>
        ))}
      </section>
    )
  );
}

export async function showKeyList(actions: Action[]): Promise<void> {
  await show((done) => (
    <Dialog
      label="Keys in force"
      className="keys"
      onCancel={done}
      onKey={(key) => key === "?" && done()}
    >
      <div>
        {menus.map((menu) => (
          <Section
            key={menu}
            title={menu}
            rows={actions.filter((one) => one.menu === menu && one.key)}
          />
        ))}
        <Section title="Mouse" rows={mouseUses} />
      </div>
    </Dialog>
  ));
}
