import { canvas } from "../canvas/handle";
import { isInBrowser, send, topics } from "../engine/engine";
import { dressCharacter } from "../files/DressDialog";
import { exportShot } from "../files/ExportDialog";
import { browseToOpen, closeFor, save, saveAs } from "../files/flows";
import { shareLink } from "../files/LinkDialog";
import { showStartScreen } from "../files/StartScreen";
import { flip, type HandleMode, toggleHandles, usePage } from "../shell/page";
import { view } from "../viewport/view";
import { type Action, inMenu, recordAction, switchAction, wireframeAction } from "./action";
import { sceneActions } from "./classics";
import { editActions } from "./edit";
import { showKeyList } from "./KeyList";

// A browser keeps Ctrl+N, Ctrl+Q and F12 for itself.
function fileActions(): Action[] {
  return inMenu("File", [
    { label: "New", key: "Alt+N", run: () => closeFor("new", {}) },
    { label: "Open…", key: "Ctrl+O", run: browseToOpen },
    { label: "Examples…", key: "F1", run: showStartScreen },
    { label: "Dress a character…", run: dressCharacter },
    { label: "Save", key: "Ctrl+S", run: save, isApart: true },
    { label: "Save as…", key: "Ctrl+Shift+S", run: saveAs },
    ...(isInBrowser()
      ? [
          { label: "Download the scene", run: () => send("download") },
          { label: "Make a link…", run: shareLink },
        ]
      : []),
    { label: "Export the shot…", key: "Ctrl+E", run: exportShot, isApart: true },
    { label: "Save a picture", key: "F9", run: () => view().savePicture() },
    recordAction("Shift+F9"),
    ...(isInBrowser()
      ? []
      : [{ label: "Quit", key: "Alt+Q", run: () => closeFor("quit", {}), isApart: true }]),
  ]);
}

function playActions(): Action[] {
  const last = topics().document.frames;
  return inMenu("Play", [
    { label: "Play or pause", key: "Space", run: () => send("play") },
    { label: "Restart", key: "R", run: () => send("restart") },
    { label: "On one frame", key: "Right", run: () => send("step"), repeats: true },
    {
      label: "Back one frame",
      key: "Left",
      run: () => send("step", { back: true }),
      repeats: true,
    },
    {
      label: "To the first frame",
      key: "Home",
      run: () => send("seek", { frame: 0, plays: true }),
    },
    { label: "To the last frame", key: "End", run: () => send("seek", { frame: last }) },
  ]);
}

function viewActions(): Action[] {
  const page = usePage.getState();
  const handles = (label: string, key: string, mode: HandleMode): Action => ({
    label,
    key,
    run: () => toggleHandles(mode),
    isOn: page.handleMode === mode,
  });
  return inMenu("View", [
    {
      label: "Frame the selection",
      key: "F",
      run: () => (canvas.isUnderPointer() ? canvas.frame() : view().frameSelection()),
    },
    { label: "The scene's own view", key: "0", run: () => view().resetCamera() },
    {
      label: "Make this view the camera",
      run: () => send("keepCamera", { camera: view().camera.state }),
    },
    { ...handles("Handles to move", "G", "translate"), isApart: true },
    handles("Handles to turn", "T", "rotate"),
    handles("Handles to scale", "S", "scale"),
    { ...wireframeAction("Wireframe", "W"), isApart: true },
    switchAction("Grid", "grid"),
    switchAction("Walls and planes", "guides"),
    switchAction("Structural springs", "structural"),
    switchAction("Shear springs", "shear"),
    switchAction("Bend springs", "bend"),
    {
      label: "Nodes and details",
      key: "Ctrl+Space",
      run: () => flip("showsEditor"),
      isOn: page.showsEditor,
      isApart: true,
    },
    { label: "Plots", run: () => flip("showsPlots"), isOn: page.showsPlots },
    { label: "These keys", key: "?", run: () => showKeyList(actionsInForce()) },
  ]);
}

function toolActions(): Action[] {
  if (topics().picking)
    return ["Enter", "Esc"].map((key) => ({
      label: "End picking",
      key,
      run: () => send("endPicking"),
    }));
  const { handleMode } = usePage.getState();
  return handleMode
    ? [{ label: "Hide the handles", key: "Esc", run: () => toggleHandles(handleMode) }]
    : [];
}

/** Of those that want one key, the first has it. So a scene's own keys win over the studio's. */
export function actionsInForce(): Action[] {
  const all = [
    toolActions,
    sceneActions,
    fileActions,
    playActions,
    editActions,
    viewActions,
  ].flatMap((some) => some());
  return all.map((action) =>
    all.find(({ key }) => key === action.key) === action ? action : { ...action, key: undefined },
  );
}
