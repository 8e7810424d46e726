// Loads the engine, and gives it the three imports of src/web/browser.cpp.
import load from "engine";
import engineAddress from "engine.wasm";

export type Bytes = Uint8Array<ArrayBuffer>;

/** It is given a request's body, which is the engine's memory and must not be kept, and then its
 * arguments. It may answer with bytes or text. What it throws, the engine is told as a failure. */
export type Services<Gives = unknown> = Record<string, (body: Bytes, ...given: never[]) => Gives>;

/** Whether the engine can wait in the middle of its work: for the page, or for the GPU. */
export const canWait = WebAssembly.Suspending !== undefined;

/** src/web/engine.cpp. */
export interface Engine {
  files: typeof FS;
  start(settings: object): void;
  receive(packet: Bytes): void;
  tick(seconds: number): number;
  hasWork(): boolean;
  work(): Promise<void> | void;
}

type Exports = { memory: WebAssembly.Memory } & Record<
  `rumple_${"start" | "receive" | "tick" | "has_work" | "work"}`,
  (given?: number) => number
>;

/** Under the worker's own version, so that no cache gives it the file of another. */
export async function fetchBytes(address: string): Promise<ArrayBuffer> {
  const response = await fetch(address + location.search);
  if (!response.ok) throw new Error(`${address} could not be loaded (${response.status})`);
  return response.arrayBuffer();
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** Unless it `canWait`, it asks only `services`, for those that are `slow` too. */
export async function loadEngine(
  services: Services,
  slow: Services<Promise<unknown>>,
): Promise<Engine> {
  let calls: Exports;
  let held: Bytes = new Uint8Array();
  const hold = (answer: unknown): number => {
    held =
      answer instanceof Uint8Array
        ? (answer as Bytes)
        : encoder.encode(typeof answer === "string" ? answer : "");
    return held.length;
  };
  const holdFailure = (error: unknown): number => -1 - hold(reasonOf(error));
  // Addresses come as signed numbers, and may be past 2 GB.
  const memory = (at = 0, size = 0): Bytes => new Uint8Array(calls.memory.buffer, at >>> 0, size);
  const serve = <Gives>(from: Services<Gives>, [at, size, bodyAt, bodySize]: number[]): Gives => {
    const [name, ...given] = JSON.parse(decoder.decode(memory(at, size))) as [string, ...never[]];
    return (from[name] as Services<Gives>[string])(memory(bodyAt, bodySize), ...given);
  };
  const ask = (...places: number[]): number => {
    try {
      return hold(serve(services, places));
    } catch (error) {
      return holdFailure(error);
    }
  };
  const wait = (...places: number[]): Promise<number> =>
    serve(slow, places).then(hold, holdFailure);
  const imports = {
    browser_ask: ask,
    browser_wait: WebAssembly.Suspending ? new WebAssembly.Suspending(wait) : ask,
    browser_take: (at: number): void => {
      memory(at, held.length).set(held);
      hold(undefined);
    },
  };

  const code = await WebAssembly.compile(await fetchBytes(engineAddress));
  const { FS: files } = await new Promise<{ FS: typeof FS }>((resolve, reject) => {
    load({
      instantiateWasm(own, done) {
        WebAssembly.instantiate(code, { ...own, env: { ...own.env, ...imports } }).then((made) => {
          calls = made.exports as Exports;
          done(made);
        }, reject);
      },
    }).then(resolve, reject);
  });
  return {
    files,
    start: (settings) => void calls.rumple_start(hold(JSON.stringify(settings))),
    receive: (packet) => void calls.rumple_receive(hold(packet)),
    tick: (seconds) => calls.rumple_tick(seconds),
    hasWork: () => calls.rumple_has_work() !== 0,
    work: () => (canWait ? WebAssembly.promising(calls.rumple_work)() : void calls.rumple_work()),
  };
}
