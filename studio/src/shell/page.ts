// What the page alone knows. None of it is work: a reload may forget it.
import { create } from "zustand";

import type { Tool } from "../engine/commands";

export type HandleMode = "translate" | "rotate" | "scale";

interface Page {
  showsEditor: boolean;
  showsPlots: boolean;
  printsRate: boolean;
  handleMode: HandleMode | null;
  tool: Tool;
  /** In pixels. */
  brushRadius: number;
  brushValue: number;
  /** Pictures a second, in playback. */
  rate: number;
}

export const usePage = create<Page>(() => ({
  showsEditor: true,
  showsPlots: true,
  printsRate: false,
  handleMode: null,
  tool: "point",
  brushRadius: 32,
  brushValue: 1,
  rate: 0,
}));

export function flip(name: "showsEditor" | "showsPlots" | "printsRate"): void {
  usePage.setState((page) => ({ [name]: !page[name] }));
}

export function toggleHandles(mode: HandleMode): void {
  usePage.setState((page) => ({ handleMode: page.handleMode === mode ? null : mode }));
}
