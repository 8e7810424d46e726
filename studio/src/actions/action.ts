import { send, topics } from "../engine/engine";
import type { Switch } from "../engine/topics";
import type { MenuItem } from "../widgets/menu";

export const menus = ["File", "Edit", "View", "Play", "Scene"] as const;

/** Something that a menu or a key does. A key works even where its menu item is grey, since the
 * engine may know more than the page does yet. */
export interface Action extends MenuItem {
  /** With none, it is only a key. */
  menu?: (typeof menus)[number];
  repeats?: boolean;
}

export function inMenu(menu: Action["menu"], actions: Action[]): Action[] {
  return actions.map((action) => ({ ...action, menu }));
}

export function switchAction(label: string, name: Switch, key?: string): Action {
  return { label, key, run: () => send("toggle", { name }), isOn: topics().view.switches[name] };
}

export function wireframeAction(label: string, key: string): Action {
  const run = (): void => send("setStyle", { style: "wireframe", toggles: true });
  return { label, key, run, isOn: topics().view.style === "wireframe" };
}

export function recordAction(key: string): Action {
  return { label: "Record frames", key, run: () => send("record"), isOn: !!topics().recording };
}
