// Opening and saving, with the questions on the way.
import type { ClosingCommands } from "../engine/commands";
import { ask, isInBrowser, topics } from "../engine/engine";
import { askUser } from "../widgets/question";
import { type Opening, remember, remembered, takeLinked } from "./address";
import { keepFiles } from "./dropped";
import { chooseFile } from "./FileDialog";

async function saveTo(path?: string): Promise<boolean | "unnamed"> {
  const answer = (await ask("save", { path })) ?? false;
  if (answer !== true || !isInBrowser()) return answer;
  remember();
  // Otherwise a browser that is short of room may clear a site's files unasked.
  if (isSecureContext) void navigator.storage.persist();
  return true;
}

/** Each of these answers with whether it was done. */
export async function saveAs(): Promise<boolean> {
  const name = `${topics().document.name}.json`;
  const path = await chooseFile({ title: "Save the scene", verb: "Save", listed: "scenes", name });
  return path !== undefined && (await saveTo(path)) === true;
}

export async function save(): Promise<boolean> {
  const answer = await saveTo();
  return answer === "unnamed" ? saveAs() : answer;
}

/** It asks first, if work would be lost. */
export async function closeFor<Name extends keyof ClosingCommands>(
  name: Name,
  members: ClosingCommands[Name],
): Promise<boolean> {
  async function attempt(discards: boolean): Promise<unknown> {
    const { opening } = topics().document;
    const outcome = await ask<keyof ClosingCommands>(name, { ...members, discards });
    if (topics().document.opening !== opening) remember([name, members] as Opening);
    return outcome;
  }
  const answer = await attempt(false);
  if (answer !== "unsaved") return answer === null;
  const choice = await askUser(
    "Save your changes?",
    `${topics().document.name} has changes that are not saved.`,
    ["Save", "Discard", "Cancel"],
  );
  const goesOn = choice === "Discard" || (choice === "Save" && (await save()));
  return goesOn && (await attempt(true)) === null;
}

export async function browseToOpen(): Promise<boolean> {
  const path = await chooseFile({
    title: "Open",
    verb: "Open",
    listed: "openable",
    note: "A scene, a SimuNet graph, a .w world or a .cfg file; or a mesh, which is added",
  });
  return path !== undefined && closeFor("open", { path });
}

export async function openDropped(drop: DataTransfer): Promise<void> {
  for (const path of await keepFiles(drop)) await closeFor("open", { path });
}

export async function openLinked(): Promise<boolean> {
  const linked = await takeLinked();
  return linked !== undefined && closeFor<Opening[0]>(linked[0], linked[1]);
}

/** In a browser: what the address holds, or else what this tab had open before it was reloaded. */
export async function reopen(): Promise<void> {
  const before = remembered();
  if (!(await openLinked()) && before && topics().document.isFresh)
    await closeFor<Opening[0]>(before[0], before[1]);
}

export async function offerRecovery(): Promise<void> {
  for (let name; (name = topics().document.orphan) !== null;) {
    const choice = await askUser(
      "Recover your work?",
      `The studio ended while ${name} had changes that were not saved.`,
      ["Recover", "Discard", "Not now"],
    );
    await ask("answerRecovery", { recovers: choice === "Recover", discards: choice === "Discard" });
  }
}
