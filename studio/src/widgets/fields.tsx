// Fields that are typed into. What is typed counts only once it is complete, and the engine
// judges it.
import { type ComponentProps, type ReactNode, useLayoutEffect, useRef, useState } from "react";

import { send } from "../engine/engine";
import type { Pair } from "../engine/topics";
import { followDrag } from "./drag";

interface TextProps extends ComponentProps<"input"> {
  value: string;
  /** It stands for the value while the field has no focus. */
  summary?: string;
  /** If it answers false, at once or later, the text stays in the field to be mended. */
  onEnter: (text: string) => unknown;
}

export function TextField({ value, summary, onEnter, ...rest }: TextProps): ReactNode {
  const ref = useRef<HTMLInputElement>(null);
  const [hasFocus, setHasFocus] = useState(false);
  const [draft, setDraft] = useState<{ text: string; slipOn?: string }>();
  // A slip goes when the value is changed in another way.
  const typed = (draft?.slipOn ?? value) === value ? draft : undefined;
  useLayoutEffect(() => {
    if (hasFocus) ref.current?.select();
  }, [hasFocus]);
  function enter(text: string): void {
    void Promise.resolve(onEnter(text)).then((isTaken) => {
      if (isTaken === false) setDraft((now) => now ?? { text, slipOn: value });
    });
  }
  return (
    <input
      ref={ref}
      spellCheck={false}
      autoComplete="off"
      aria-invalid={typed?.slipOn !== undefined}
      title={summary ? value : undefined}
      value={typed?.text ?? (summary && !hasFocus ? summary : value)}
      onChange={(event) => setDraft({ text: event.target.value })}
      onFocus={() => setHasFocus(true)}
      onBlur={(event) => {
        if (typed && event.target.value !== value) enter(typed.text);
        setDraft(undefined);
        setHasFocus(false);
      }}
      onKeyDown={({ key, currentTarget, nativeEvent }) => {
        // An input method takes these keys to choose among its characters.
        if (nativeEvent.isComposing) return;
        if (key === "Escape") currentTarget.value = value;
        if (key === "Escape" || key === "Enter") currentTarget.blur();
      }}
      {...rest}
    />
  );
}

interface NumberProps {
  label: string;
  value: number;
  /** For each pixel of a drag. Shift makes it a tenth. */
  step: number;
  /** Where a drag stops. */
  range: Pair;
  isWhole?: boolean;
  onEnter: (text: string, isDragging?: boolean) => void;
}

function shortened(value: number): string {
  if (Number.isInteger(value)) return String(value);
  const short = Number(value.toPrecision(6));
  return Math.abs(short) < 1e-3 ? short.toExponential() : String(short);
}

/** A number that is dragged, or after a click, typed. */
export function NumberField({
  label,
  value,
  step,
  range,
  isWhole,
  onEnter,
}: NumberProps): ReactNode {
  return (
    <TextField
      className="number"
      aria-label={label}
      value={shortened(value)}
      onEnter={onEnter}
      onDoubleClick={(event) => event.currentTarget.select()}
      onPointerDown={(press) => {
        const input = press.currentTarget;
        if (press.button !== 0 || document.activeElement === input) return;
        press.preventDefault();
        const decimals = isWhole ? 0 : Math.min(20, Math.max(0, 1 - Math.floor(Math.log10(step))));
        let [x, now] = [press.clientX, value];
        followDrag(press, {
          move(event) {
            now += (event.x - x) * step * (event.shiftKey ? 0.1 : 1);
            x = event.x;
            const within = (number: number): number =>
              Math.min(Math.max(number, range[0]), range[1]);
            now = within(now);
            onEnter(String(within(Number(now.toFixed(decimals)))), true);
          },
          end: (hasMoved) => (hasMoved ? send("endGesture") : input.focus()),
        });
      }}
    />
  );
}

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  choices: (readonly [value: Value, label: string])[];
  onChoose: (value: Value) => void;
}

export function Choice<Value extends string>(props: ChoiceProps<Value>): ReactNode {
  return (
    <select
      aria-label={props.label}
      title={props.label}
      value={props.value}
      onChange={(event) => {
        props.onChoose(event.target.value as Value);
        event.target.blur(); // Or it would keep the studio's keys.
      }}
    >
      {props.choices.map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}
