// What the page and its worker post to each other, besides the session's packets.

/** The page's first message. */
export interface Settings {
  /** As `rumple run --device` takes it. */
  device: string;
  /** In place of a session: the start of the names of the checks to run. */
  verify: string | null;
  tab: number;
  openTabs: number[];
}

export type FromWorker =
  | { kind: "packet"; packet: ArrayBuffer }
  | { kind: "print"; text: string }
  | { kind: "download"; name: string; file: Blob }
  /** Whether any file has yet to reach the browser's storage, and why if it cannot. */
  | { kind: "storage"; isBehind: boolean; trouble?: string }
  | { kind: "failure"; reason: string };

export function post(message: FromWorker): void {
  postMessage(message, { transfer: message.kind === "packet" ? [message.packet] : [] });
}
