// The worker that the engine runs in. It does for the session what src/studio/server/serve.cpp does.
import { loadCodecs } from "./codecs";
import { handOver } from "./downloads";
import { type Engine, loadEngine, reasonOf, type Services } from "./engine";
import { findGpu } from "./gpu";
import { post, type Settings } from "./messages";
import { keepInBrowser } from "./storage";

const folders = { files: "/files", recovery: "/recovery", downloads: "/downloads" };

let engine: Engine;
let tickedAt = performance.now();
let timer: number | undefined;
let isWorking = false;
let hasFailed = false;

/** After a crash, the engine's memory cannot be trusted, so it is not called again. */
function giveUp(error: unknown): void {
  if (!hasFailed) post({ kind: "failure", reason: reasonOf(error) });
  hasFailed = true;
}

function guard(call: () => void): void {
  try {
    if (!hasFailed) call();
  } catch (error) {
    giveUp(error);
  }
}

const turns = new MessageChannel();

/** Lets messages and timers in. A timer of its own would take 4 ms. */
function pause(): Promise<void> {
  return new Promise((resolve) => {
    turns.port1.onmessage = () => resolve();
    turns.port2.postMessage(null);
  });
}

async function work(): Promise<void> {
  isWorking = true;
  await pause();
  while (!hasFailed && engine.hasWork()) {
    await engine.work();
    tick();
    await pause();
  }
  isWorking = false;
}

function tick(): void {
  guard(() => {
    const now = performance.now();
    const patience = engine.tick((now - tickedAt) / 1000);
    tickedAt = now;
    clearTimeout(timer);
    timer = setTimeout(tick, 1000 * patience);
    if (!isWorking && engine.hasWork()) work().catch(giveUp);
  });
}

async function start(settings: Settings): Promise<void> {
  const [codecs, gpu] = await Promise.all([loadCodecs(), findGpu()]);
  const services: Services = {
    ...codecs,
    ...gpu.services,
    // An engine that cannot wait hears nothing until its step has ended, but can still tell of it.
    pause: tick,
    send: (packet) => post({ kind: "packet", packet: packet.slice().buffer }),
    print: (_, text: string) => post({ kind: "print", text }),
    handOver: () => handOver(engine.files, folders.downloads),
    ownTab: () => JSON.stringify(settings.tab),
    isTabOpen: (_, tab: number) => JSON.stringify(settings.openTabs.includes(tab)),
    giveUp: (_, reason: string) => giveUp(reason),
  };
  engine = await loadEngine(services, { ...gpu.slowServices, pause });
  for (const folder of Object.values(folders)) engine.files.mkdir(folder);
  await keepInBrowser(engine.files, [folders.files, folders.recovery]);
  engine.start({ ...settings, ...folders });
  // The page sends nothing until it has had the first packet.
  onmessage = (event: MessageEvent<ArrayBuffer>) => {
    guard(() => engine.receive(new Uint8Array(event.data)));
    tick();
  };
  tick();
}

onmessage = (event: MessageEvent<Settings>) => void start(event.data).catch(giveUp);
