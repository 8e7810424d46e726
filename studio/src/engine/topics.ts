// What the engine tells the page: src/studio/session/topics.cpp and details.cpp.

export type Pair = [number, number];
export type Vector = [number, number, number];

export type Family = "geometry" | "modifier" | "body" | "influence" | "simulation" | "look";
export type Ending = "loop" | "stop" | "go_on";
export type Style = "lit" | "wireframe" | "position" | "normal" | "strain";
export type Form = "initial" | "one" | "each" | "no_keys" | "formula" | "attribute";
export type Picked = "points" | "seams" | "dabs";
export type Listed = "all" | "openable" | "scenes" | "meshes" | "caches";
export type Switch =
  | "translucent"
  | "shadows"
  | "grid"
  | "axes"
  | "pins"
  | "contacts"
  | "boxes"
  | "grains"
  | "guides"
  | "structural"
  | "shear"
  | "bend";

export interface NodeType {
  name: string;
  family: Family;
  help: string;
  takesInput: boolean;
  /** Other programs' words for it, parted by commas. */
  otherWords: string;
}

export interface Example {
  name: string;
  description: string;
  types: string[];
}

export interface SceneNode {
  name: string;
  type: string;
  inputs: string[];
  /** The nodes that its parameters name. */
  references: string[];
  place: Pair;
  isBypassed: boolean;
  isDisplayed: boolean;
}

export interface Note {
  text: string;
  place: Pair;
  size: Pair;
  isFrame: boolean;
}

export type Widget =
  | {
      kind: "numbers";
      values: number[];
      step: number;
      range: Pair;
      isWhole: boolean;
      isPainted?: boolean;
    }
  | { kind: "text"; text: string; hint: string; summary: string }
  | { kind: "formulas"; texts: string[] }
  | { kind: "data"; text: string }
  | { kind: "color"; code: string }
  | { kind: "flag"; isOn: boolean }
  | { kind: "choice"; chosen: string; choices: string[]; unset: string | null };

export interface Row {
  name: string;
  help: string;
  unit: string;
  widget: Widget;
  isGiven?: boolean;
  /** Whether it is in a group that is off. */
  isFolded?: boolean;
  isPaintable?: boolean;
  forms?: Form[];
  key?: "none" | "here" | "elsewhere";
  picks?: Picked;
  browses?: Listed;
  /** What its text may well be. */
  offers?: string[];
}

export interface Message {
  number: number;
  text: string;
  isTrouble: boolean;
  frame: number | null;
  place: Vector | null;
}

/** In the scene's own axes. Angles are in degrees, about the fixed X, Y and Z. */
export interface Handles {
  place: Vector;
  rotate: Vector;
  scale: Vector;
}

export interface Job {
  task: string;
  done: number;
  total: number;
}

export interface Topics {
  catalog: {
    types: NodeType[];
    examples: Example[];
    nodeSize: Pair;
    largestPacket: number;
    /** Whether an export can be pictures. */
    canDraw: boolean;
    /** In a browser, what is written into this folder is downloaded. */
    downloads: string | null;
  };
  graph: { nodes: SceneNode[]; notes: Note[] };
  selected: string[];
  document: {
    name: string;
    /** That it is saved in, or else was imported from. It may be empty. */
    file: string;
    /** It grows with each document that is opened. */
    opening: number;
    isUnsaved: boolean;
    canUndo: boolean;
    canRedo: boolean;
    heritage: "none" | "jello" | "prox";
    isDemo: boolean;
    isFresh: boolean;
    zUp: boolean;
    fps: number;
    frames: number;
    controls: { name: string; keys: string }[];
    /** The name of unsaved work that a crash has left. */
    orphan: string | null;
  };
  /** The scene's own rows belong to the node with no name. */
  details: { node: string; rows: Row[]; unknown: string[] };
  cooking: { faults: [node: string, text: string][]; times: [node: string, ms: number][] };
  plots: { first: number; last: number } & Record<
    "kinetic" | "potential" | "elastic" | "contacts" | "solveMs",
    (number | null)[]
  >;
  keys: { time: number; owners: string[] }[];
  messages: Message[];
  view: { style: Style; strainRange: number; switches: Record<Switch, boolean> };
  overlay: { lines: string[]; wind: Vector | null };
  bodies: string[];
  picking: {
    node: string;
    parameter: string;
    kind: Picked;
    isHalfSewn: boolean;
    groups: string[];
  } | null;
  handles: Handles | null;
  export: Job | null;
  dressing: Job | null;
  recording: { pattern: string; count: number } | null;
  time: {
    playhead: number;
    shown: number | null;
    last: number;
    isPlaying: boolean;
    isBusy: boolean;
    /** The node whose fault keeps the picture from being that of the scene. */
    culprit: string | null;
    isStale: boolean;
    ending: Ending;
    /** The first and the last of each run of frames that are kept. */
    runs: Pair[];
    bytes: number;
    budget: number;
  };
}
