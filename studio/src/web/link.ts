// The way to the engine in the page's own worker.
import { type Link, send } from "../engine/engine";
import type { FromWorker, Settings } from "./messages";

/** From build.js. It changes with the engine, so that no cache keeps an old one. */
declare const version: string;

const tabKey = "rumple-tab-";
/** ms. A reloaded tab has let go of its number by then, so one that has not is this one's twin. */
const reloadingTime = 1500;

export function startWorker(settings: Settings, listen: (message: FromWorker) => void): Worker {
  const worker = new Worker(`worker.js?${version}`, { type: "module" });
  worker.onmessage = (event: MessageEvent<FromWorker>) => listen(event.data);
  worker.onerror = (event) =>
    listen({ kind: "failure", reason: event.message || "worker.js could not be loaded" });
  worker.postMessage(settings);
  return worker;
}

/** Holds the lock for as long as the tab is open. */
function claim(tab: number): Promise<boolean> {
  return new Promise((resolve) => {
    navigator.locks
      .request(`${tabKey}${tab}`, { signal: AbortSignal.timeout(reloadingTime) }, () => {
        resolve(true);
        return new Promise(() => undefined);
      })
      .catch(() => resolve(false));
  });
}

/** Each tab has a number, which outlasts a reload. Only a secure page can see the others'. */
async function findTabs(): Promise<Pick<Settings, "tab" | "openTabs">> {
  const fresh = Math.ceil(Math.random() * 2 ** 30);
  let tab = Number(sessionStorage.getItem(tabKey)) || fresh;
  if (isSecureContext && !(await claim(tab))) await claim((tab = fresh));
  sessionStorage.setItem(tabKey, String(tab));
  const locks = isSecureContext ? await navigator.locks.query() : {};
  return { tab, openTabs: locks.held?.map(({ name }) => Number(name?.slice(tabKey.length))) ?? [] };
}

function download(name: string, file: Blob): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 600_000);
}

export function openWorker(device: string): Link {
  return (receive, lose) => {
    let worker: Worker | undefined;
    const listen = (message: FromWorker): void => {
      if (message.kind === "packet") receive(message.packet);
      if (message.kind === "print") console.log(message.text);
      if (message.kind === "download") download(message.name, message.file);
      if (message.kind === "failure") {
        // What crashed it is then offered after a reload, and not opened unasked.
        sessionStorage.clear();
        lose(message.reason);
      }
      if (message.kind !== "storage") return;
      onbeforeunload = message.isBehind ? (event) => event.preventDefault() : null;
      if (message.trouble)
        send("complain", {
          text: `This browser cannot keep your work (${message.trouble}). Download the scene, or delete files in the Open dialog`,
        });
    };
    findTabs().then(
      (tabs) => (worker = startWorker({ device, verify: null, ...tabs }, listen)),
      () => lose("This browser lets the page store nothing; allow cookies and site data for it"),
    );
    return {
      send: (packet) => worker?.postMessage(packet, [packet]),
      close: () => worker?.terminate(),
    };
  };
}
