// What menus and keys need of the canvas, which may be hidden.
import { create } from "zustand";

import { topics } from "../engine/engine";
import type { Pair } from "../engine/topics";

/** The canvas that is on the page. */
export interface Mounted {
  element: HTMLElement;
  toCanvas(screen: Pair): Pair;
  frame(): void;
}

/** The index of the note that is being typed into. */
export const useEditedNote = create<{ note: number | null }>(() => ({ note: null }));

class CanvasHandle {
  mounted: Mounted | undefined;
  private pointer: Pair = [0, 0];

  constructor() {
    addEventListener("pointermove", ({ x, y }) => (this.pointer = [x, y]), { capture: true });
  }

  isUnderPointer(): boolean {
    const [x, y] = this.pointer;
    const box = this.mounted?.element.getBoundingClientRect();
    return !!box && x >= box.left && x < box.right && y >= box.top && y < box.bottom;
  }

  /** Where a new node goes, on the screen and on the canvas: under the pointer, or in the middle. */
  target(): { screen: Pair; place: Pair } {
    if (!this.mounted) return { screen: this.pointer, place: [0, 0] };
    const box = this.mounted.element.getBoundingClientRect();
    const screen: Pair = this.isUnderPointer()
      ? this.pointer
      : [box.x + box.width / 2, box.y + box.height / 2];
    const [x, y] = this.mounted.toCanvas(screen);
    const [width, height] = topics().catalog.nodeSize;
    return { screen, place: [x - width / 2, y - height / 2] };
  }

  /** The selected nodes, or else everything. */
  frame(): void {
    this.mounted?.frame();
  }

  editNote(note: number | null): void {
    useEditedNote.setState({ note });
  }
}

export const canvas = new CanvasHandle();
