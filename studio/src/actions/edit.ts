import { flushSync } from "react-dom";

import { canvas } from "../canvas/handle";
import { addNode } from "../canvas/AddMenu";
import { focusSearch } from "../details/Details";
import { ask, select, send, topics } from "../engine/engine";
import { usePage } from "../shell/page";
import { type Action, inMenu } from "./action";

function showEditor(): void {
  flushSync(() => usePage.setState({ showsEditor: true }));
}

export function showNode(name: string): void {
  showEditor();
  select([name]);
  canvas.frame();
}

function refusedClipboard(): void {
  send("complain", { text: "The browser did not let the studio use the clipboard" });
}

async function copy(cuts: boolean): Promise<void> {
  const text = await ask("copy");
  if (!text) return;
  await navigator.clipboard.writeText(text).then(() => {
    if (cuts) send("remove");
  }, refusedClipboard);
}

/** With no text, it duplicates the selected nodes. */
export function paste(text?: string): void {
  send("paste", { text, place: canvas.target().place });
}

async function addNote(frame: boolean): Promise<void> {
  showEditor();
  const note = await ask("addNote", { place: canvas.target().place, frame });
  if (note !== undefined) canvas.editNote(note);
}

async function layOut(): Promise<void> {
  select([]);
  await ask("layOut");
  canvas.frame();
}

/** What is done to the selected nodes. */
export function selectionActions(): Action[] {
  const { selected, details } = topics();
  const isEnabled = selected.length > 0;
  return [
    { label: "Bypass", key: "B", run: () => send("bypass"), isEnabled, isApart: true },
    { label: "Display", key: "D", run: () => send("display"), isEnabled },
    {
      label: "Pick pins",
      key: "I",
      run: () => send("beginPicking"),
      isEnabled: details.rows.some((row) => row.picks),
    },
    { label: "Put a frame round them", key: "Ctrl+G", run: () => addNote(true) },
    { label: "Cut", key: "Ctrl+X", run: () => copy(true), isEnabled, isApart: true },
    { label: "Copy", key: "Ctrl+C", run: () => copy(false), isEnabled },
    { label: "Duplicate", key: "Ctrl+D", run: () => paste(), isEnabled },
    { label: "Delete", key: "Delete", run: () => send("remove"), isEnabled },
  ];
}

export function editActions(): Action[] {
  const { selected, document, graph } = topics();
  const redo = (): void => send("redo");
  return [
    ...inMenu("Edit", [
      {
        label: "Undo",
        key: "Ctrl+Z",
        run: () => send("undo"),
        isEnabled: document.canUndo,
        repeats: true,
      },
      { label: "Redo", key: "Ctrl+Shift+Z", run: redo, isEnabled: document.canRedo, repeats: true },
      {
        label: "Add a node",
        key: "Tab",
        isApart: true,
        run() {
          showEditor();
          return addNode();
        },
      },
      { label: "Add a note", key: "N", run: () => addNote(false) },
      { label: "Lay out the nodes", key: "L", run: layOut },
      ...selectionActions(),
      {
        label: "Paste",
        key: "Ctrl+V",
        run: () => navigator.clipboard.readText().then(paste, refusedClipboard),
      },
      {
        label: "Select all",
        key: "Ctrl+A",
        isApart: true,
        run: () => select(graph.nodes.map(({ name }) => name)),
      },
      {
        label: "Find a parameter",
        key: "Ctrl+F",
        isEnabled: selected.length === 1,
        run() {
          showEditor();
          focusSearch();
        },
      },
    ]),
    { label: "Redo", key: "Ctrl+Y", run: redo },
    { label: "Delete", key: "Backspace", run: () => send("remove") },
  ];
}
