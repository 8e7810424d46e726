// Dialogs and menus, as functions that wait for an answer.
import "./widgets.css";

import { X } from "lucide-react";
import { Fragment, type ReactNode, useLayoutEffect, useRef } from "react";
import { create } from "zustand";

import type { Pair } from "../engine/topics";
import { IconButton } from "./IconButton";

/** With no value, it has been cancelled. */
export type Done<Value> = (value?: Value) => void;

const useOverlays = create(() => ({ open: [] as { id: number; content: ReactNode }[] }));
let lastId = 0;

export function show<Value>(draw: (done: Done<Value>) => ReactNode): Promise<Value | undefined> {
  return new Promise((resolve) => {
    const id = ++lastId;
    const content = draw((value) => {
      useOverlays.setState(({ open }) => ({ open: open.filter((one) => one.id !== id) }));
      resolve(value);
    });
    useOverlays.setState(({ open }) => ({ open: [...open, { id, content }] }));
  });
}

export function hasOverlay(): boolean {
  return useOverlays.getState().open.length > 0;
}

export function Overlays(): ReactNode {
  const { open } = useOverlays();
  // When one has closed, the keys go to the one that was under it.
  useLayoutEffect(() => {
    const top = [...document.querySelectorAll("dialog")].at(-1);
    if (top && !top.contains(document.activeElement))
      (top.querySelector<HTMLElement>("[data-focus]") ?? top).focus();
  }, [open]);
  return open.map(({ id, content }) => <Fragment key={id}>{content}</Fragment>);
}

interface ModalProps {
  label: string;
  className: string;
  onCancel: () => void;
  onKey?: (key: string) => void;
  /** Where it is on the screen. Then a click beside it cancels it. Otherwise it is in the middle. */
  at?: Pair;
  children: ReactNode;
}

/** It takes all keys and clicks, and gives the focus to its element with `data-focus`. */
export function Modal({ label, className, onCancel, onKey, at, children }: ModalProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  const [x, y] = at ?? [];
  useLayoutEffect(() => {
    const dialog = ref.current as HTMLDialogElement;
    dialog.showModal();
    (dialog.querySelector<HTMLElement>("[data-focus]") ?? dialog).focus();
    if (x !== undefined && y !== undefined) {
      dialog.style.left = `${Math.max(4, Math.min(x, innerWidth - dialog.offsetWidth - 4))}px`;
      dialog.style.top = `${Math.max(4, Math.min(y, innerHeight - dialog.offsetHeight - 4))}px`;
    }
  }, [x, y]);
  return (
    <dialog
      ref={ref}
      tabIndex={-1}
      aria-label={label}
      className={className}
      onKeyDown={(event) => {
        event.stopPropagation();
        if (event.nativeEvent.isComposing) return;
        if (event.key !== "Escape") {
          onKey?.(event.key);
          return;
        }
        event.preventDefault();
        onCancel();
      }}
      onPointerDown={(event) => {
        if (at && event.target === event.currentTarget) onCancel();
      }}
    >
      <div>{children}</div>
    </dialog>
  );
}

export function Dialog({ className, children, ...modal }: ModalProps): ReactNode {
  return (
    <Modal className={`dialog ${className}`} {...modal}>
      <header>
        <h1>{modal.label}</h1>
        <IconButton icon={X} label="Close" onClick={() => modal.onCancel()} />
      </header>
      {children}
    </Modal>
  );
}
