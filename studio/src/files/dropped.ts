// Files from the user's computer, which the engine is handed as bytes.
import { ask, send, topics } from "../engine/engine";

/** With its folders, if a folder was dropped. */
type Named = [name: string, file: File];

const mostFiles = 5000;

/** Hidden ones, such as .DS_Store and .git, are left out. It stops once there are too many. */
async function collect(entry: FileSystemEntry, found: Named[]): Promise<void> {
  if (entry.name.startsWith(".") || found.length > mostFiles) return;
  if (entry.isFile) {
    const file = await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    found.push([entry.fullPath.slice(1), file]);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (some.length === 0) return;
    for (const inner of some) await collect(inner, found);
  }
}

async function filesOf(given: DataTransfer | FileList): Promise<Named[]> {
  const isDrop = given instanceof DataTransfer;
  const entries = isDrop ? [...given.items].flatMap((item) => item.webkitGetAsEntry() ?? []) : [];
  if (!entries.some((entry) => entry.isDirectory))
    return [...(isDrop ? given.files : given)].map((file) => [file.name, file]);
  const found: Named[] = [];
  for (const entry of entries) await collect(entry, found);
  return found;
}

/** Answers with the paths of those that can be opened. Call it during the drop's event. */
export async function keepFiles(given: DataTransfer | FileList): Promise<string[]> {
  const room = topics().catalog.largestPacket - 6e6; // The rest is for their names.
  let text = `Up to ${mostFiles} files of ${Math.floor(room / 1e6)} MB in all can be dropped at once`;
  try {
    const files = await filesOf(given);
    if (files.length <= mostFiles && files.reduce((sum, [, { size }]) => sum + size, 0) <= room) {
      const body = await Promise.all(
        files.map(async ([, file]) => new Uint8Array(await file.arrayBuffer())),
      );
      const listed = files.map(([name, { size }]) => ({ name, size }));
      return (await ask("keepFiles", { files: listed }, body)) ?? [];
    }
  } catch {
    text = "The browser could not read what was dropped";
  }
  send("complain", { text });
  return [];
}
