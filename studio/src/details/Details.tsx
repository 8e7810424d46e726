// The selected node's parameters, or else the scene's.
import "./details.css";

import { ArrowUp, X } from "lucide-react";
import { type ReactNode, useState } from "react";

import { send, useTopics } from "../engine/engine";
import type { Row } from "../engine/topics";
import { TextField } from "../widgets/fields";
import { IconButton } from "../widgets/IconButton";
import { ParameterRow, PickButton } from "./ParameterRow";

const searchId = "find-parameter";

export function focusSearch(): void {
  document.getElementById(searchId)?.focus();
}

function useFault(node: string): string | undefined {
  return useTopics(({ cooking }) => cooking.faults.find(([name]) => name === node)?.[1]);
}

function InputRows({ user, inputs }: { user: string; inputs: string[] }): ReactNode {
  const rows = inputs.map((source, input) => (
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
  // More would push the parameters out of sight.
  if (inputs.length <= 2) return rows;
  return (
    <details>
      <summary className="faint">
        {inputs.length} inputs: {inputs.join(", ")}
      </summary>
      {rows}
    </details>
  );
}

/** By their names, or failing that by their help. */
function findRows(rows: Row[], search: string): Row[] {
  const wanted = search.trim().toLowerCase();
  const part = wanted.replaceAll(" ", "_");
  const named = rows
    .filter(({ name }) => name.includes(part))
    .toSorted((a, b) => Number(b.name.startsWith(part)) - Number(a.name.startsWith(part)));
  return named.length > 0 ? named : rows.filter(({ help }) => help.toLowerCase().includes(wanted));
}

function NodeDetails(): ReactNode {
  const { node: name, rows, unknown } = useTopics((all) => all.details);
  const node = useTopics(({ graph }) => graph.nodes.find((one) => one.name === name));
  const type = useTopics(({ catalog }) => catalog.types.find((one) => one.name === node?.type));
  const fault = useFault(name);
  const [search, setSearch] = useState("");
  const shown = search ? findRows(rows, search) : rows.filter((row) => !row.isFolded);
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
        {rows
          .filter((row) => row.picks && rows.find(({ picks }) => picks === row.picks) === row)
          .map(
            ({ name: parameter, picks }) =>
              picks && (
                <PickButton
                  key={parameter}
                  field={{ node: name, parameter }}
                  picks={picks}
                  isNamed
                />
              ),
          )}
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
        {search && shown.length === 0 && <p className="faint">No parameter matches.</p>}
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
      <div className="rows of-scene">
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
