import { Fragment, type ReactNode, useState } from "react";

import { send, topics, useTopics } from "../engine/engine";
import type { Pair } from "../engine/topics";
import { type Done, Modal, show } from "../widgets/overlays";
import { boxAt, nodesOf, wireBehind, wiresOf } from "./elements";
import { canvas } from "./handle";
import { familyTitles, findTypes } from "./search";

function scrollIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

function AddMenu({ at, done }: { at: Pair; done: Done<string> }): ReactNode {
  const { types } = useTopics((all) => all.catalog);
  const [search, setSearch] = useState("");
  const [current, setCurrent] = useState(0);
  const matches = findTypes(types, search);
  function takeKey(key: string): void {
    if (key === "Enter" && matches[current]) done(matches[current].type.name);
    if (key === "ArrowDown") setCurrent(Math.min(current + 1, Math.max(matches.length - 1, 0)));
    if (key === "ArrowUp") setCurrent(Math.max(current - 1, 0));
  }
  return (
    <Modal label="Add a node" className="popup add-menu" at={at} onCancel={done} onKey={takeKey}>
      <input
        aria-label="Search for a node"
        placeholder="Type to search"
        spellCheck={false}
        data-focus
        value={search}
        onChange={(event) => {
          setSearch(event.target.value);
          setCurrent(0);
        }}
      />
      <div role="listbox">
        {matches.map(({ type, word }, index) => (
          <Fragment key={type.name}>
            {!search && matches[index - 1]?.type.family !== type.family && (
              <h2 className={type.family}>{familyTitles[type.family]}</h2>
            )}
            <div
              role="option"
              className={type.family}
              aria-selected={index === current}
              ref={index === current ? scrollIntoView : undefined}
              onPointerMove={() => setCurrent(index)}
              onClick={() => done(type.name)}
            >
              {type.name}
              {search && <span className="faint">{word ?? familyTitles[type.family]}</span>}
            </div>
          </Fragment>
        ))}
      </div>
      <p className="faint">{matches[current]?.type.help ?? "No node matches."}</p>
    </Modal>
  );
}

/** That place, or the first below it where a new node covers no other. */
function freePlace([x, y]: Pair): Pair {
  const { graph, catalog } = topics();
  const [width, height] = catalog.nodeSize;
  for (const { place } of graph.nodes.toSorted((a, b) => a.place[1] - b.place[1])) {
    if (Math.abs(place[0] - x) < width && Math.abs(place[1] - y) < height)
      y = place[1] + 1.5 * height;
  }
  return [x, y];
}

/** `wire` names a node that the new one is wired to. Without it, one that is added on a wire goes into it. */
export async function addNode(wire?: { source?: string; user?: string }): Promise<void> {
  const { screen, place } = canvas.target();
  const isAimed = !wire && canvas.isUnderPointer();
  const type = await show<string>((done) => <AddMenu at={screen} done={done} />);
  if (!type) return;
  const { graph, catalog } = topics();
  const fits = isAimed && catalog.types.some(({ name, takesInput }) => name === type && takesInput);
  const into = fits
    ? wireBehind(boxAt(place, catalog.nodeSize), nodesOf(graph, catalog), wiresOf(graph))?.data?.end
    : undefined;
  send("add", { type, place: into ? place : freePlace(place), into, ...wire });
}
