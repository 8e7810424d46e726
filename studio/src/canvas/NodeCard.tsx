import { Handle, type NodeProps, Position } from "@xyflow/react";
import { Ban, Eye } from "lucide-react";
import { memo, type ReactNode } from "react";

import { send, useTopics } from "../engine/engine";
import type { Topics } from "../engine/topics";
import { IconButton } from "../widgets/IconButton";
import { Carried } from "./Carried";
import type { CardNode } from "./elements";

const maps = new WeakMap<object, Map<string, unknown>>();

/** Each of hundreds of cards looks at every packet, so a list is searched through a map of it. */
function lookUp<Value>(pairs: [string, Value][], name: string): Value | undefined {
  if (!maps.has(pairs)) maps.set(pairs, new Map(pairs));
  return maps.get(pairs)?.get(name) as Value | undefined;
}

function CookTime({ name }: { name: string }): ReactNode {
  const text = useTopics(({ cooking }: Topics) => {
    const ms = lookUp(cooking.times, name);
    return ms === undefined ? "" : `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
  });
  return <small>{text}</small>;
}

/** Whether it may be wider than so many small Latin letters. */
function mayOverflow(text: string, letters: number): boolean {
  return text.length > letters || /[^a-z\d_]/.test(text);
}

function Card({ id, data: { node, type } }: NodeProps<CardNode>): ReactNode {
  const { name } = node;
  const fault = useTopics(({ cooking }) => lookUp(cooking.faults, name));
  const classes = [type?.family ?? "unknown", node.isBypassed && "bypassed", fault && "faulty"];
  return (
    <Carried
      node={id}
      className={`card ${classes.filter(Boolean).join(" ")}`}
      role="group"
      aria-label={name}
      title={fault ?? (mayOverflow(name, 8) ? name : undefined)}
    >
      <Handle
        type="target"
        position={Position.Left}
        className={type?.takesInput === false ? "unused" : node.inputs.length > 0 ? "wired" : ""}
      />
      <b className={mayOverflow(name, 8) ? "long" : undefined}>{name}</b>
      <span className="nodrag flags" onClick={(event) => event.stopPropagation()}>
        <IconButton
          icon={Ban}
          label="Bypass: pass the inputs on, unchanged"
          tabIndex={-1}
          isOn={node.isBypassed}
          onClick={() => send("bypass", { node: name })}
        />
        <IconButton
          icon={Eye}
          label="Display: make this the output. Shift adds it to the others"
          tabIndex={-1}
          isOn={node.isDisplayed}
          onClick={(event) =>
            send("display", { node: name, adds: event.shiftKey || event.ctrlKey })
          }
        />
      </span>
      <small className={mayOverflow(node.type, 9) ? "long" : undefined}>{node.type}</small>
      <CookTime name={name} />
      {fault && <em>{fault}</em>}
      <Handle type="source" position={Position.Right} />
    </Carried>
  );
}

export const NodeCard = memo(Card, (before, now) => before.data === now.data);
