// What the page may ask of the engine: src/studio/session/*_commands.cpp.
import type { Ending, Form, Handles, Listed, Pair, Style, Switch, Vector } from "./topics";

export interface Camera {
  eye: Vector;
  target: Vector;
  up: Vector;
  /** Vertical, in degrees. */
  fov: number;
}

export interface Pointer {
  camera: Camera;
  size: Pair;
  pixel: Pair;
}

export interface WireEnd {
  user: string;
  input: number;
}

export interface Arrangement {
  nodes?: { node: string; place: Pair; into?: WireEnd }[];
  notes?: { note: number; place?: Pair; size?: Pair; text?: string }[];
}

export type Tool = "point" | "box" | "brush" | "side" | "border" | "above";

export interface Field {
  node: string;
  parameter: string;
}

type None = object;
type Pixels = Record<"width" | "height", number>;

/** These answer "unsaved", and do nothing, if they would lose work that they may not discard. */
export interface ClosingCommands {
  new: object;
  open: { path: string };
  openExample: { name: string };
  openText: { name: string; text: string };
  openProx: { number: number };
  dress: { character: string; garment: string };
  quit: object;
}

export type Commands = {
  [Name in keyof ClosingCommands]: ClosingCommands[Name] & { discards: boolean };
} & {
  select: { nodes: string[] };
  add: { type: string; place: Pair; source?: string; user?: string; into?: WireEnd };
  wire: { cut?: WireEnd; source?: string; user?: string };
  raiseInput: WireEnd;
  arrange: Arrangement;
  addNote: { place: Pair; frame: boolean };
  removeNote: { note: number };
  remove: None;
  copy: None;
  paste: { text?: string; place: Pair };
  rename: { node: string; name: string };
  bypass: { node?: string };
  display: { node?: string; adds?: boolean };
  layOut: None;
  undo: None;
  redo: None;
  endGesture: None;

  enter: Field & { text: string; index?: number; dragging?: boolean };
  reform: Field & { form: Form | "key" };
  removeUnknown: Field;
  chooseFile: Field & { path: string };
  moveKeys: { time: number; frame?: number };

  play: None;
  seek: { frame: number; plays?: boolean };
  step: { back?: boolean };
  restart: None;
  halt: None;
  setEnding: { ending: Ending };
  press: { key: string };
  restoreControls: None;
  printContacts: None;
  printState: { action: string };
  printRate: { size: Pair; rate: number };

  toggle: { name: Switch };
  setStyle: { style: Style; toggles?: boolean };
  setStrainRange: { percent: string };
  ownCamera: { size: Pair };
  frameSelection: { camera: Camera; size: Pair };
  keepCamera: { camera: Camera };
  click: Pointer & { adds: boolean };
  grab: Pointer & { otherWay: boolean };
  lead: Pointer;
  letGo: None;
  showHandles: { shows: boolean };
  moveHandles: Handles;
  beginPicking: Partial<Field>;
  beginPainting: Field;
  endPicking: None;
  stroke: Pointer & { tool: Tool; corner: Pair; radius: number; value: number; removes: boolean };
  hover: Pointer & { tool: Tool };
  pickGroup: { group: string };
  drawn: None;
  detail: None;
  drawsSlowly: None;

  keepFiles: { files: { name: string; size: number }[] };
  look: { folder?: string; name: string; listed: Listed };
  save: { path?: string };
  export: { path: string; only: string[] };
  stopExport: None;
  stopDressing: None;
  savePicture: Pixels;
  record: None;
  recordFrame: Pixels;
  answerRecovery: { recovers?: boolean; discards?: boolean };
  complain: { text: string };

  download: None;
  sceneText: None;
  delete: { path: string };
};

export interface Found {
  path: string;
  exists: boolean;
  /** Of a folder: whether there is no way further up. */
  isTop?: boolean;
  /** Null unless it is a folder. */
  entries: { name: string; isFolder: boolean }[] | null;
}

interface Answers extends Record<keyof ClosingCommands, "unsaved" | null> {
  addNote: number;
  copy: string | null;
  /** Whether the text was taken. */
  enter: boolean;
  ownCamera: Camera | null;
  frameSelection: Camera;
  grab: "none" | "hold" | "fling" | "ripple";
  keepFiles: string[];
  look: Found;
  save: boolean | "unnamed";
  sceneText: string;
}

export type Answer<Name> = Name extends keyof Answers ? Answers[Name] : null;
