import { Check } from "lucide-react";
import type { KeyboardEvent, ReactNode } from "react";

import type { Pair } from "../engine/topics";
import { type Done, Modal, show } from "./overlays";

export interface MenuItem {
  label: string;
  run: () => unknown;
  key?: string;
  isOn?: boolean;
  isEnabled?: boolean;
  /** Whether a line parts it from those before. */
  isApart?: boolean;
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>("button:enabled")];
  const at = items.indexOf(event.target as HTMLElement);
  items.at(event.key === "ArrowDown" ? (at + 1) % items.length : Math.max(at, 0) - 1)?.focus();
}

function drawMenu(label: string, items: MenuItem[], at: Pair, done: Done<MenuItem>): ReactNode {
  return (
    <Modal label={label} className="popup" at={at} onCancel={done}>
      <div role="menu" className="menu" tabIndex={-1} data-focus onKeyDown={moveFocus}>
        {items.map((item, index) => (
          <button
            key={index}
            role="menuitem"
            className={item.isApart ? "apart" : ""}
            disabled={item.isEnabled === false}
            onClick={() => done(item)}
          >
            <i>{item.isOn && <Check />}</i>
            <span>{item.label}</span>
            <kbd>{item.key}</kbd>
          </button>
        ))}
      </div>
    </Modal>
  );
}

export function openMenu(label: string, items: MenuItem[], at: Pair): void {
  void show<MenuItem>((done) => drawMenu(label, items, at, done)).then((item) => item?.run());
}

export function below(element: Element): Pair {
  const { left, bottom } = element.getBoundingClientRect();
  return [left, bottom + 2];
}
