import "@xyflow/react/base.css";
import "./canvas.css";

import {
  Background,
  type FinalConnectionState,
  type OnNodesChange,
  ReactFlow,
  ReactFlowProvider,
  SelectionMode,
} from "@xyflow/react";
import {
  type MouseEvent as ReactMouseEvent,
  type ReactNode,
  useMemo,
  useRef,
  useState,
} from "react";

import { actionsInForce } from "../actions/actions";
import { selectionActions } from "../actions/edit";
import type { WireEnd } from "../engine/commands";
import { select, send, topics, useTopics } from "../engine/engine";
import { openMenu } from "../widgets/menu";
import { addNode } from "./AddMenu";
import { type CanvasNode, idOf, nameOf, nodesOf, type Wire, wiresOf } from "./elements";
import { NodeCard } from "./NodeCard";
import { NoteCard } from "./NoteCard";
import { useCarrying } from "./useCarrying";
import { leastZoom, useFraming } from "./useFraming";
import { WireLine } from "./WireLine";

const nodeTypes = { card: NodeCard, note: NoteCard };
const edgeTypes = { default: WireLine };
const panButtons = [1, 2];
const addingKeys = ["Shift", "Control", "Meta"];

/** Cards have larger letters as they get smaller, and at last only their names. */
function distanceAt(zoom: number): string {
  return zoom < 0.42 ? "far" : zoom < 0.8 ? "midway" : "near";
}

/** The engine, and so the viewport, hears of what a box takes in when the box is let go. */
function takeSelection(changes: Parameters<OnNodesChange<CanvasNode>>[0], isBoxing: boolean): void {
  const selections = changes.getByType("select");
  if (selections.length === 0) return;
  const names = new Set(topics().selected);
  for (const { id, selected } of selections) names[selected ? "add" : "delete"](nameOf(id));
  if (isBoxing) useTopics.setState({ selected: [...names] });
  else select([...names]);
}

/** A wire may land anywhere on a node. One that lands on none is cut, or if new, leads to a new node. */
function landWire(
  event: MouseEvent | TouchEvent,
  state: FinalConnectionState,
  cut?: WireEnd,
): void {
  const { clientX, clientY } =
    "changedTouches" in event ? (event.changedTouches[0] as Touch) : event;
  const under = document
    .elementFromPoint(clientX, clientY)
    ?.closest<HTMLElement>(".react-flow__node-card");
  const landed = under?.dataset.id ?? state.toNode?.id;
  if (!state.fromNode || landed === state.fromNode.id) return;
  const [from, to] = [nameOf(state.fromNode.id), landed && nameOf(landed)];
  const ends =
    state.fromHandle.type === "source" ? { source: from, user: to } : { source: to, user: from };
  if (!to && !cut) void addNode(ends);
  else if (to !== cut?.user) send("wire", { cut, ...ends });
}

function openNodeMenu(event: ReactMouseEvent, node: CanvasNode): void {
  if (node.type === "card" && !node.selected) select([node.data.node.name]);
  const labels = new Set(selectionActions().map(({ label }) => label));
  const items = actionsInForce().filter(({ menu, label }) => menu === "Edit" && labels.has(label));
  openMenu("Node", items, [event.clientX, event.clientY]);
}

function Sheet(): ReactNode {
  const ref = useFraming();
  const lifted = useRef<WireEnd>(undefined);
  const isBoxing = useRef(false);
  const [distance, setDistance] = useState("near");
  const graph = useTopics((all) => all.graph);
  const catalog = useTopics((all) => all.catalog);
  const selected = useTopics((all) => all.selected);
  const atRest = useMemo(() => nodesOf(graph, catalog), [graph, catalog]);
  const wires = useMemo(() => wiresOf(graph), [graph]);
  const { dropped, ...dragging } = useCarrying(atRest, wires);
  // Each as it is, and as it is when selected. What stays the same object is not drawn again.
  const twins = useMemo(
    () =>
      atRest.map((one) => {
        const node = { ...one, position: dropped.get(one.id) ?? one.position };
        return [node, { ...node, selected: true }] as const;
      }),
    [atRest, dropped],
  );
  const nodes = useMemo(() => {
    const ids = new Set(selected.map(idOf));
    return twins.map(([plain, chosen]) => (ids.has(plain.id) ? chosen : plain));
  }, [twins, selected]);
  return (
    <section className={`canvas ${distance}`} aria-label="Nodes" ref={ref}>
      <ReactFlow<CanvasNode, Wire>
        nodes={nodes}
        edges={wires}
        nodeTypes={nodeTypes}
        edgeTypes={edgeTypes}
        onNodesChange={(changes) => takeSelection(changes, isBoxing.current)}
        onSelectionStart={() => (isBoxing.current = true)}
        onSelectionEnd={() => {
          isBoxing.current = false;
          select(topics().selected);
        }}
        {...dragging}
        onReconnect={() => undefined}
        onReconnectStart={(_event, wire) => (lifted.current = wire.data?.end)}
        onConnectEnd={(event, state) => {
          landWire(event, state, lifted.current);
          lifted.current = undefined;
        }}
        onEdgeDoubleClick={(_event, wire) => send("wire", { cut: wire.data?.end })}
        onPaneContextMenu={() => void addNode()}
        onEdgeContextMenu={() => void addNode()}
        onNodeContextMenu={openNodeMenu}
        onViewportChange={({ zoom }) => setDistance(distanceAt(zoom))}
        panOnDrag={panButtons}
        selectionOnDrag
        autoPanOnSelection={false}
        selectionMode={SelectionMode.Partial}
        multiSelectionKeyCode={addingKeys}
        panActivationKeyCode="Alt"
        selectionKeyCode={null}
        deleteKeyCode={null}
        disableKeyboardA11y
        elevateEdgesOnSelect={false}
        nodesFocusable={false}
        edgesFocusable={false}
        zoomOnDoubleClick={false}
        connectOnClick={false}
        reconnectRadius={12}
        minZoom={leastZoom}
        maxZoom={2.5}
        forceColorMode="dark"
      >
        <Background gap={24} size={1.5} />
      </ReactFlow>
      {atRest.length === 0 && (
        <p className="hint faint">Press Tab, or right-click, to add a node</p>
      )}
    </section>
  );
}

export function Canvas(): ReactNode {
  return (
    <ReactFlowProvider>
      <Sheet />
    </ReactFlowProvider>
  );
}
