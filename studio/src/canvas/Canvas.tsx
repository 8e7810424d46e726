import "@xyflow/react/base.css";
import "./canvas.css";

import {
  Background,
  type FinalConnectionState,
  getNodesBounds,
  getViewportForBounds,
  type OnNodesChange,
  ReactFlow,
  ReactFlowProvider,
  SelectionMode,
  useReactFlow,
} from "@xyflow/react";
import {
  type MouseEvent as ReactMouseEvent,
  type ReactNode,
  type RefObject,
  useEffect,
  useMemo,
  useRef,
  useState,
} from "react";

import { actionsInForce } from "../actions/actions";
import type { WireEnd } from "../engine/commands";
import { select, send, topics, useTopics } from "../engine/engine";
import { openMenu } from "../widgets/menu";
import { addNode } from "./AddMenu";
import { type CanvasNode, idOf, nameOf, nodesOf, placeOf, type Wire, wiresOf } from "./elements";
import { canvas } from "./handle";
import { NodeCard } from "./NodeCard";
import { NoteCard } from "./NoteCard";
import { useCarrying } from "./useCarrying";
import { WireLine } from "./WireLine";

const nodeTypes = { card: NodeCard, note: NoteCard };
const edgeTypes = { default: WireLine };
const leastZoom = 0.05;
/** Under this zoom, a card's small print could not be read. */
const farZoom = 0.4;
const panButtons = [1, 2];
const addingKeys = ["Shift", "Control", "Meta"];

const takeSelection: OnNodesChange<CanvasNode> = (changes) => {
  const selections = changes.getByType("select");
  if (selections.length === 0) return;
  const names = new Set(topics().selected);
  for (const { id, selected } of selections) names[selected ? "add" : "delete"](nameOf(id));
  select([...names]);
};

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
  const items = actionsInForce().filter(({ menu }) => menu === "Edit");
  openMenu("Edit", items, [event.clientX, event.clientY]);
}

/** Gives menus and keys their way to it, and frames each scene that is opened. */
function useHandle(): RefObject<HTMLElement | null> {
  const ref = useRef<HTMLElement>(null);
  const flow = useReactFlow();
  const opening = useTopics((all) => all.document.opening);
  useEffect(() => {
    const element = ref.current as HTMLElement;
    function frame(names: string[]): void {
      const { graph, catalog } = topics();
      const ids = new Set(names.map(idOf));
      const shown = nodesOf(graph, catalog).filter(({ id }) => ids.size === 0 || ids.has(id));
      const bounds = shown.length > 0 ? getNodesBounds(shown) : { x: 0, y: 0, width: 1, height: 1 };
      const { clientWidth, clientHeight } = element;
      void flow.setViewport(
        getViewportForBounds(bounds, clientWidth, clientHeight, leastZoom, 1, "24px"),
      );
    }
    canvas.mounted = {
      element,
      toCanvas: ([x, y]) => placeOf(flow.screenToFlowPosition({ x, y })),
      frame: () => frame(topics().selected),
    };
    frame([]);
    return () => (canvas.mounted = undefined);
  }, [flow, opening]);
  return ref;
}

function Sheet(): ReactNode {
  const ref = useHandle();
  const lifted = useRef<WireEnd>(undefined);
  const [isFar, setIsFar] = useState(false);
  const graph = useTopics((all) => all.graph);
  const catalog = useTopics((all) => all.catalog);
  const selected = useTopics((all) => all.selected);
  const atRest = useMemo(() => nodesOf(graph, catalog), [graph, catalog]);
  const wires = useMemo(() => wiresOf(graph), [graph]);
  const { carried, ...dragging } = useCarrying(atRest, wires);
  // What has not changed stays the same object, and so is not drawn again.
  const nodes = useMemo(() => {
    const ids = new Set(selected.map(idOf));
    return atRest.map((node) => {
      const position = carried.places.get(node.id);
      if (!position && !ids.has(node.id)) return node;
      return { ...node, position: position ?? node.position, selected: ids.has(node.id) };
    });
  }, [atRest, selected, carried.places]);
  const edges = useMemo(
    () => wires.map((wire) => (wire === carried.wire ? { ...wire, className: "offered" } : wire)),
    [wires, carried.wire],
  );
  return (
    <section className={isFar ? "canvas far" : "canvas"} aria-label="Nodes" ref={ref}>
      <ReactFlow<CanvasNode, Wire>
        nodes={nodes}
        edges={edges}
        nodeTypes={nodeTypes}
        edgeTypes={edgeTypes}
        onNodesChange={takeSelection}
        {...dragging}
        onReconnect={() => undefined}
        onReconnectStart={(_event, wire) => (lifted.current = wire.data?.end)}
        onConnectEnd={(event, state) => {
          landWire(event, state, lifted.current);
          lifted.current = undefined;
        }}
        onEdgeDoubleClick={(_event, wire) => send("wire", { cut: wire.data?.end })}
        onPaneContextMenu={() => void addNode()}
        onNodeContextMenu={openNodeMenu}
        onViewportChange={({ zoom }) => setIsFar(zoom < farZoom)}
        panOnDrag={panButtons}
        selectionOnDrag
        selectionMode={SelectionMode.Partial}
        multiSelectionKeyCode={addingKeys}
        panActivationKeyCode="Alt"
        selectionKeyCode={null}
        deleteKeyCode={null}
        disableKeyboardA11y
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
