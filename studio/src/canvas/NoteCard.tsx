import { type NodeProps, useReactFlow } from "@xyflow/react";
import { X } from "lucide-react";
import { type PointerEvent, type ReactNode, useState } from "react";

import { ask, send } from "../engine/engine";
import type { Pair } from "../engine/topics";
import { followDrag } from "../widgets/drag";
import { IconButton } from "../widgets/IconButton";
import { Carried } from "./Carried";
import type { NoteNode } from "./elements";
import { canvas, useEditedNote } from "./handle";

function takeFocus(field: HTMLTextAreaElement | null): void {
  field?.focus({ preventScroll: true });
  field?.setSelectionRange(field.value.length, field.value.length);
}

/** A note, or a frame, whose text is its title. */
export function NoteCard({ id, data: { note, index } }: NodeProps<NoteNode>): ReactNode {
  const flow = useReactFlow();
  const isEdited = useEditedNote((edited) => edited.note === index);
  const [ownSize, setOwnSize] = useState<Pair>();
  const [width, height] = ownSize ?? note.size;

  function arrange(size: Pair, text?: string): void {
    void ask("arrange", { notes: [{ note: index, size, text }] }).then(() => setOwnSize(undefined));
  }

  function resize(press: PointerEvent): void {
    let size = note.size;
    followDrag(press, {
      move({ x, y }) {
        const corner = flow.screenToFlowPosition({ x, y });
        size = [Math.max(corner.x - note.place[0], 80), Math.max(corner.y - note.place[1], 32)];
        setOwnSize(size);
      },
      end: () => arrange(size),
    });
  }

  return (
    <Carried node={id} className="note" role="note" style={{ width, height }}>
      {isEdited ? (
        <textarea
          className="nodrag"
          aria-label="The note's text"
          ref={takeFocus}
          defaultValue={note.text}
          onKeyDown={({ key, currentTarget, nativeEvent }) => {
            if (nativeEvent.isComposing) return;
            if (key === "Escape" || (key === "Enter" && note.isFrame)) currentTarget.blur();
          }}
          onInput={({ currentTarget }) => {
            if (!note.isFrame) setOwnSize([width, currentTarget.scrollHeight]);
          }}
          onBlur={(event) => {
            arrange([width, height], event.target.value);
            canvas.editNote(null);
          }}
        />
      ) : (
        <p onDoubleClick={() => canvas.editNote(index)}>
          {note.text || <span className="faint">Double-click to write</span>}
        </p>
      )}
      <IconButton
        icon={X}
        className="nodrag"
        label="Remove the note"
        onClick={() => send("removeNote", { note: index })}
      />
      <i className="nodrag" onPointerDown={resize} />
    </Carried>
  );
}
