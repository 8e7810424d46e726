// The engine's files are in its memory. This keeps some of its folders in the browser's IndexedDB,
// and the same in every tab. Only changes are written, so no tab can undo what another has saved.
import { createStore, entries, promisifyRequest } from "idb-keyval";

import { type Bytes, reasonOf } from "./engine";
import { post } from "./messages";

/** With null, the file is gone. */
type Change = [path: string, bytes: Bytes | null];

const store = createStore("rumple", "files");
const otherTabs = new BroadcastChannel("rumple-files");

/** All of them, or none. */
function write(changes: Change[]): Promise<unknown> {
  return store("readwrite", (kept) => {
    for (const [path, bytes] of changes) {
      if (bytes) kept.put(bytes, path);
      else kept.delete(path);
    }
    return promisifyRequest(kept.transaction);
  });
}

export async function keepInBrowser(files: typeof FS, folders: string[]): Promise<void> {
  const { rename, unlink } = files;
  const changed = new Set<string>();
  let isWriting = false;
  const exists = (path: string): boolean => files.analyzePath(path).exists;

  function apply(changes: Change[]): void {
    for (const [path, bytes] of changes) {
      if (bytes) {
        files.mkdirTree(path.slice(0, path.lastIndexOf("/")));
        files.writeFile(path, bytes);
      } else if (exists(path)) {
        unlink(path);
      }
    }
  }

  // What could not be written is tried again with the next change.
  async function catchUp(): Promise<void> {
    let trouble: string | undefined;
    while (changed.size > 0 && trouble === undefined) {
      const changes = [...changed].map((path): Change => [
        path,
        exists(path) ? (files.readFile(path) as Bytes) : null,
      ]);
      changed.clear();
      try {
        await write(changes);
        otherTabs.postMessage(changes);
      } catch (error) {
        trouble = reasonOf(error) || "its storage is full";
        for (const [path] of changes) changed.add(path);
      }
    }
    isWriting = false;
    post({ kind: "storage", isBehind: changed.size > 0, trouble });
  }

  function note(given: string): void {
    const { path } = files.lookupPath(`${given.slice(0, given.lastIndexOf("/") + 1)}.`, {});
    if (!folders.some((folder) => `${path}/`.startsWith(`${folder}/`))) return;
    changed.add(`${path}/${given.slice(given.lastIndexOf("/") + 1)}`);
    if (isWriting) return;
    isWriting = true;
    post({ kind: "storage", isBehind: true });
    queueMicrotask(() => void catchUp());
  }

  // The engine writes each file under another name, and renames it once it is whole.
  Object.assign(files, {
    rename: (from: string, to: string): void => {
      rename(from, to);
      note(to);
    },
    unlink: (path: string): void => {
      unlink(path);
      note(path);
    },
  });
  otherTabs.onmessage = (event: MessageEvent<Change[]>) => apply(event.data);
  apply(await entries<string, Bytes>(store));
}
