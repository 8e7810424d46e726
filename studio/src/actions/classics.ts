// The keys of a scene's controls, and of the programs whose files the studio opens.
import { send, topics } from "../engine/engine";
import { closeFor } from "../files/flows";
import { flip, usePage } from "../shell/page";
import { view } from "../viewport/view";
import { type Action, inMenu, recordAction, switchAction, wireframeAction } from "./action";

const quit: Action = { label: "Quit", key: "Esc", run: () => closeFor("quit", {}) };
const pause: Action = { label: "Pause or resume", key: "P", run: () => send("play") };

/** Each is followed by a line on the terminal, as in the original demos. */
function controlActions(): Action[] {
  const actions: Action[] = topics().document.controls.flatMap(({ name, keys }) =>
    keys.split("").map((key, index) => ({
      label: `${index === 0 ? "Lower" : "Raise"} ${name}`,
      key: key === " " ? "Space" : key.toUpperCase(),
      run: () => send("press", { key }),
    })),
  );
  if (actions.length === 0) return [];
  actions.push(
    { label: "Restart", key: "R", run: () => send("restart") },
    { label: "Start-up values", key: "T", run: () => send("restoreControls") },
    pause,
    { label: "Print self-contacts", key: "D", run: () => send("printContacts") },
  );
  return actions.map((action) => ({
    ...action,
    repeats: /^(Lower|Raise) /.test(action.label),
    run() {
      action.run();
      send("printState", { action: action.label });
    },
  }));
}

function jelloActions(): Action[] {
  const stride = 0.2; // m.
  const { camera } = view();
  const goTo = (distance: number): void => camera.setDistance(Math.max(distance, stride));
  async function firstAngles(): Promise<void> {
    const { distance } = camera;
    send("setStyle", { style: "wireframe" });
    await view().resetCamera();
    goTo(distance);
  }
  return [
    wireframeAction("Wireframe or surface", "V"),
    switchAction("Structural springs", "structural", "S"),
    switchAction("Shear springs", "shear", "H"),
    switchAction("Bend springs", "bend", "B"),
    switchAction("Axes", "axes", "C"),
    {
      label: "Print the frame rate",
      key: "F",
      run: () => flip("printsRate"),
      isOn: usePage.getState().printsRate,
    },
    pause,
    { label: "Nearer", key: "Z", run: () => goTo(camera.distance - stride), repeats: true },
    { label: "Farther", key: "X", run: () => goTo(camera.distance + stride), repeats: true },
    { label: "The first angles, in wireframe", key: "E", run: firstAngles },
    recordAction("Space"),
    quit,
  ];
}

function proxActions(): Action[] {
  return [
    ...[1, 2, 3, 4, 5].map((number) => ({
      label: `Open scene ${number}`,
      key: String(number),
      run: () => closeFor("openProx", { number }),
    })),
    switchAction("Shadows", "shadows", "D"),
    wireframeAction("Wireframe", "W"),
    switchAction("Contacts", "contacts", "C"),
    switchAction("Structure fields", "grains", "X"),
    switchAction("Bounding boxes", "boxes", "A"),
    { label: "On one frame", key: "+", run: () => send("step"), repeats: true },
    recordAction("F"),
    quit,
  ];
}

export function sceneActions(): Action[] {
  const own = { none: () => [], jello: jelloActions, prox: proxActions }[
    topics().document.heritage
  ];
  return inMenu("Scene", [...controlActions(), ...own()]);
}
