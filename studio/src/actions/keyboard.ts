import { view } from "../viewport/view";
import { hasOverlay } from "../widgets/overlays";
import { actionsInForce } from "./actions";
import { paste } from "./edit";

/** As the menus show it. A character stands for itself, whatever keys it was typed with. */
function nameOf(event: KeyboardEvent): string {
  const hasCtrl = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  const hasAlt = event.altKey && /^Key/.test(event.code) && !event.getModifierState("AltGraph");
  const isCharacter = event.key.length === 1;
  let key = isCharacter ? event.key.toUpperCase() : event.key.replace(/^Arrow|(?<=^Esc)ape$/, "");
  // With Alt, a Mac types another character.
  if (hasAlt && !/^[A-Z]$/.test(key)) key = event.code.slice(3);
  const hasShift = event.shiftKey && (hasCtrl || !isCharacter);
  return [hasCtrl && "Ctrl", hasAlt && "Alt", hasShift && "Shift", key === " " ? "Space" : key]
    .filter(Boolean)
    .join("+");
}

function isTypedInto(target: EventTarget | null): boolean {
  return target instanceof Element && target.matches("input:not([type]), textarea, select");
}

/** These work even while a field is typed into, which they end. */
const keysOverFields = new Set(["Ctrl+S", "Ctrl+Shift+S", "Ctrl+O", "Ctrl+E", "Ctrl+F"]);
/** These are left to a button that has the focus, for those who have no mouse. */
const keysOfButtons = new Set(["Tab", "Space", "Enter"]);

function takeKey(event: KeyboardEvent): void {
  const key = nameOf(event);
  const target = event.target as HTMLElement;
  if (hasOverlay() || view().isFlying) return;
  if (isTypedInto(target) && !keysOverFields.has(key)) return;
  if (keysOfButtons.has(key) && target.matches("button, input, summary")) return;
  // The event that follows this key holds the text, and needs no leave to read the clipboard.
  if (key === "Ctrl+V") return;
  if (key === "Ctrl+C" && getSelection()?.toString()) return; // A message is being copied.
  const action = actionsInForce().find((one) => one.key === key);
  if (!action) return;
  event.preventDefault();
  if (isTypedInto(target)) target.blur();
  if (!event.repeat || action.repeats) action.run();
}

function takePaste(event: ClipboardEvent): void {
  if (!hasOverlay() && !isTypedInto(event.target))
    paste(event.clipboardData?.getData("text") ?? "");
}

/** A click ends what is being typed, and leaves the focus on no button, which would keep Space. */
function freeFocus(event: MouseEvent): void {
  const focused = document.activeElement as HTMLElement;
  const isPress = event.type === "pointerdown";
  if (
    !focused.closest("dialog") &&
    (isPress
      ? focused !== event.target
      : event.detail > 0 && focused.matches("button, summary, [type=checkbox], [type=range]"))
  )
    focused.blur();
}

export function listenToKeys(signal: AbortSignal): void {
  addEventListener("keydown", takeKey, { signal });
  addEventListener("paste", takePaste, { signal });
  addEventListener("pointerdown", freeFocus, { signal, capture: true });
  addEventListener("click", freeFocus, { signal, capture: true });
}
