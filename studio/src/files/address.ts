// With its engine in the browser, the page's address can hold a scene, and a tab remembers what it
// has open. The part after the # never leaves the browser.
import type { ClosingCommands } from "../engine/commands";
import { ask, isInBrowser, send, topics } from "../engine/engine";

/** In characters. Mail and chat programs cut longer ones. */
const longestLink = 8000;
const openingKey = "rumple-opening";

export type Opening = {
  [Name in keyof ClosingCommands]: [Name, ClosingCommands[Name]];
}[keyof ClosingCommands];

function pipe(bytes: BlobPart, stream: GenericTransformStream): Response {
  return new Response(new Blob([bytes]).stream().pipeThrough(stream));
}

/** Deflated, and then in base 64 for addresses. */
async function packText(text: string): Promise<string> {
  const bytes = await pipe(text, new CompressionStream("deflate")).arrayBuffer();
  const letters = Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte));
  return btoa(letters.join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function unpackText(packed: string): Promise<string> {
  const letters = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = Uint8Array.from(letters, (letter) => letter.charCodeAt(0));
  return pipe(bytes, new DecompressionStream("deflate")).text();
}

/** Answers with nothing if the scene cannot be in one, and the status line says why. */
export async function linkToScene(): Promise<string | undefined> {
  const text = await ask("sceneText");
  if (text === undefined) return undefined;
  const address = new URL(location.pathname, location.origin);
  const parts = { name: topics().document.name, scene: await packText(text) };
  address.hash = new URLSearchParams(parts).toString();
  if (address.hash.length <= longestLink) return address.href;
  send("complain", {
    text: `A link holds ${longestLink} characters, and this scene needs ${address.hash.length}; download it instead`,
  });
  return undefined;
}

/** What the address holds is taken out of it, so that a reload does not open that over later work. */
export async function takeLinked(): Promise<Opening | undefined> {
  const { hash } = location;
  const parts = new URLSearchParams(hash.slice(1));
  const [example, scene] = [parts.get("example"), parts.get("scene")];
  history.replaceState(null, "", location.pathname + location.search);
  if (example !== null) return ["openExample", { name: example }];
  if (scene === null) return undefined;
  let text = `A link may have ${longestLink} characters after its #`;
  try {
    if (hash.length <= longestLink)
      return ["openText", { name: parts.get("name") || "linked", text: await unpackText(scene) }];
  } catch {
    text = "The scene in this link is damaged. The link may have been cut short on its way";
  }
  send("complain", { text });
  return undefined;
}

/** Unsaved work is the engine's to keep. This is for what has none. */
export function remember(ifInNoFile?: Opening): void {
  const path = topics().document.file;
  const opening = path ? ["open", { path }] : ifInNoFile;
  if (isInBrowser()) sessionStorage.setItem(openingKey, JSON.stringify(opening));
}

export function remembered(): Opening | undefined {
  return (JSON.parse(sessionStorage.getItem(openingKey) ?? "null") as Opening | null) ?? undefined;
}
