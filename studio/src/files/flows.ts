// Opening and saving, with the questions on the way.
import type { ClosingCommands } from "../engine/commands";
import { ask, send, topics } from "../engine/engine";
import { askUser } from "../widgets/question";
import { chooseFile } from "./FileDialog";

/** Each of these answers with whether it was done. */
export async function saveAs(): Promise<boolean> {
  const name = `${topics().document.name}.json`;
  const path = await chooseFile({ title: "Save the scene", verb: "Save", listed: "scenes", name });
  return path !== undefined && (await ask("save", { path })) === true;
}

export async function save(): Promise<boolean> {
  const answer = await ask("save");
  return answer === "unnamed" ? saveAs() : answer === true;
}

/** It asks first, if work would be lost. */
export async function closeFor<Name extends keyof ClosingCommands>(
  name: Name,
  members: ClosingCommands[Name],
): Promise<boolean> {
  const attempt = (discards: boolean): Promise<unknown> =>
    ask<keyof ClosingCommands>(name, { ...members, discards });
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

/** Hands the engine dropped files, and answers with the paths of those that can be opened. */
export async function keepFiles(files: File[]): Promise<string[]> {
  const room = topics().catalog.largestPacket - 6e6; // The rest is for their names.
  if (files.reduce((sum, file) => sum + file.size, 0) > room) {
    send("complain", {
      text: `Up to ${Math.floor(room / 1e6)} MB can be dropped at once; open larger files with Ctrl+O`,
    });
    return [];
  }
  try {
    const body = await Promise.all(
      files.map(async (file) => new Uint8Array(await file.arrayBuffer())),
    );
    const listed = files.map(({ name, size }) => ({ name, size }));
    return (await ask("keepFiles", { files: listed }, body)) ?? [];
  } catch {
    send("complain", {
      text: "That cannot be read. If it is a folder, drop the files that are in it",
    });
    return [];
  }
}

export async function openDropped(files: File[]): Promise<void> {
  for (const path of await keepFiles(files)) await closeFor("open", { path });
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
