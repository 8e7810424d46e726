// What the engine writes for the user leaves it as downloads.
import { zipSync } from "fflate";

import type { Bytes } from "./engine";
import { post } from "./messages";

function namesIn(files: typeof FS, folder: string): string[] {
  return files.readdir(folder).filter((name) => name !== "." && name !== "..");
}

/** Removes a file or a folder, and returns what was in it, by the paths from `top`. */
function takeOut(files: typeof FS, top: string, name: string): [string, Bytes][] {
  const path = `${top}/${name}`;
  if (files.isDir(files.stat(path).mode)) {
    const found = namesIn(files, path).flatMap((own) => takeOut(files, top, `${name}/${own}`));
    files.rmdir(path);
    return found;
  }
  const bytes = files.readFile(path) as Bytes;
  files.unlink(path);
  return [[name, bytes]];
}

/** Each file of the folder is a download, and each folder in it a ZIP archive. */
export function handOver(files: typeof FS, folder: string): void {
  for (const name of namesIn(files, folder)) {
    const found = takeOut(files, folder, name);
    if (found[0] === undefined) continue;
    if (found[0][0] === name) {
      post({ kind: "download", name, file: new Blob([found[0][1]]) });
    } else {
      const archive = zipSync(Object.fromEntries(found), { level: 0 });
      post({ kind: "download", name: `${name}.zip`, file: new Blob([archive]) });
    }
  }
}
