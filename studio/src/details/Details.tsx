// The selected node's parameters, or else the scene's.
import "./details.css";

import { ArrowUp, X } from "lucide-react";
import { type ReactNode, useState } from "react";

import { send, useTopics } from "../engine/engine";
import { TextField } from "../widgets/fields";
import { IconButton } from "../widgets/IconButton";
import { ParameterRow } from "./ParameterRow";

const searchId = "find-parameter";

export function focusSearch(): void {
  document.getElementById(searchId)?.focus();
}

function useFault(node: string): string | undefined {
  return useTopics(({ cooking }) => cooking.faults.find(([name]) => name === node)?.[1]);
}

function InputRows({ user, inputs }: { user: string; inputs: string[] }): ReactNode {
  return inputs.map((source, input) => (
    <div className="row" key={input}>
      <label title="Its inputs, in their order">{input === 0 && "in"}</label>
      <span className="value faint">{source}</span>
      <span className="buttons">
        {input > 0 && (
          <IconButton
            icon={ArrowUp}
            label="Move it earlier"
            onClick={() => send("raiseInput", { user, input })}
          />
        )}
        <IconButton
          icon={X}
          label="Remove the wire"
          onClick={() => send("wire", { cut: { user, input } })}
        />
      </span>
    </div>
  ));
}

function NodeDetails(): ReactNode {
  const { node: name, rows, unknown } = useTopics((all) => all.details);
  const node = useTopics(({ graph }) => graph.nodes.find((one) => one.name === name));
  const type = useTopics(({ catalog }) => catalog.types.find((one) => one.name === node?.type));
  const fault = useFault(name);
  const [search, setSearch] = useState("");
  const shown = rows.filter((row) =>
    search ? row.name.includes(search.toLowerCase()) : !row.isFolded,
  );
  return (
    <>
      <header>
        <span className={`badge ${type?.family ?? "unknown"}`}>{node?.type}</span>
        <TextField
          className="name"
          aria-label="The node's name"
          value={name}
          onEnter={(typed) => send("rename", { node: name, name: typed })}
        />
        <input
          id={searchId}
          aria-label="Find a parameter"
          placeholder="Find (Ctrl+F)"
          autoComplete="off"
          value={search}
          onFocus={(event) => event.target.select()}
          onChange={(event) => setSearch(event.target.value)}
          onKeyDown={(event) => {
            if (event.key !== "Escape") return;
            setSearch("");
            event.currentTarget.blur();
          }}
        />
      </header>
      <div className="rows">
        <p className={fault ? "trouble" : "faint"}>{fault ?? type?.help}</p>
        {!search && <InputRows user={name} inputs={node?.inputs ?? []} />}
        {unknown.map((parameter) => (
          <div className="row" key={parameter}>
            <label className="trouble">{parameter}</label>
            <span className="value faint">This type of node has no such parameter</span>
            <span className="buttons">
              <IconButton
                icon={X}
                label={`Remove ${parameter}`}
                onClick={() => send("removeUnknown", { node: name, parameter })}
              />
            </span>
          </div>
        ))}
        {shown.map((row) => (
          <ParameterRow key={row.name} node={name} row={row} hasFullName={search !== ""} />
        ))}
      </div>
    </>
  );
}

function SceneDetails(): ReactNode {
  const { rows } = useTopics((all) => all.details);
  const count = useTopics((all) => all.selected.length);
  const fault = useFault("");
  return (
    <>
      <header>
        <span className="badge modifier">scene</span>
        <span className={fault ? "trouble" : "faint"}>
          {fault ?? (count > 1 ? `${count} nodes are selected.` : "Select a node to edit it.")}
        </span>
      </header>
      <div className="rows">
        {rows.map((row) => (
          <ParameterRow key={row.name} node="" row={row} hasFullName={false} />
        ))}
      </div>
    </>
  );
}

export function Details(): ReactNode {
  const node = useTopics((all) => all.details.node);
  return (
    <section className="details" aria-label="Details">
      {node ? <NodeDetails key={node} /> : <SceneDetails />}
    </section>
  );
}
