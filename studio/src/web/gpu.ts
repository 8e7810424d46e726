// The browser's WebGPU, for src/web/gpu_object.h. The engine knows each object by a number.
import { type Bytes, canWait, type Services } from "./engine";

const objects = new Map<number, object>();
/** Of each device that is lost, why. */
const losses = new WeakMap<GPUDevice, string>();

const errorKinds = ["out-of-memory", "validation", "internal"] as const;
const mapRead = 1;

/** An argument as the browser wants it: with its objects in place, and without what is null. */
function revive(given: unknown): unknown {
  if (Array.isArray(given)) return given.map(revive);
  if (typeof given !== "object" || given === null) return given ?? undefined;
  if ("object" in given) return objects.get(given.object as number);
  return Object.fromEntries(Object.entries(given).map(([key, value]) => [key, revive(value)]));
}

function call(id: number, method: string, given: unknown[]): object {
  const own = objects.get(id) as Record<string, (...given: unknown[]) => object>;
  return own[method]?.(...given.map(revive)) as object;
}

/** Each call is four numbers, as src/web/gpu_device.cpp writes them. */
function compute(body: Bytes, id: number): void {
  const pass = objects.get(id) as GPUComputePassEncoder;
  const words = new Uint32Array(body.buffer, body.byteOffset, body.length / 4);
  for (let at = 0; at < words.length; at += 4) {
    const [kind, a = 0, b = 0, c = 0] = words.subarray(at, at + 4);
    if (kind === 0) pass.setPipeline(objects.get(a) as GPUComputePipeline);
    if (kind === 1) pass.setBindGroup(a, objects.get(b) as GPUBindGroup, [c]);
    if (kind === 2) pass.dispatchWorkgroups(a, b, c);
  }
}

function requestAdapter(): Promise<GPUAdapter | null> {
  return navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
}

/** Those that a scene decides. The others stay at WebGPU's defaults. */
function limitsOf({ limits }: GPUAdapter): Record<string, number> {
  const { maxBufferSize, maxStorageBufferBindingSize, maxTextureDimension2D } = limits;
  return { maxBufferSize, maxStorageBufferBindingSize, maxTextureDimension2D };
}

async function open(_: Bytes, id: number): Promise<void> {
  const adapter = await requestAdapter();
  if (!adapter) throw new Error("the browser no longer offers it");
  const device = await adapter.requestDevice({ requiredLimits: limitsOf(adapter) });
  void device.lost.then(() => losses.set(device, "its driver lost it"));
  for (const kind of errorKinds) device.pushErrorScope(kind);
  objects.set(id, device);
}

/** A browser tells of an error only later. So nothing that is read is believed until all the calls
 * before it are known to have had none. */
async function read(_: Bytes, deviceId: number, id: number): Promise<Bytes> {
  const [device, buffer] = [objects.get(deviceId) as GPUDevice, objects.get(id) as GPUBuffer];
  const mapping = buffer.mapAsync(mapRead).catch((error: unknown) => error as Error);
  const scopes = errorKinds.map(() => device.popErrorScope());
  for (const kind of errorKinds) device.pushErrorScope(kind);
  const [unmapped, ...errors] = await Promise.all([mapping, ...scopes.toReversed()]);
  if (errors[0]) throw new Error("it ran out of memory");
  const cause = losses.get(device) ?? (errors.find(Boolean) ?? unmapped)?.message;
  if (cause !== undefined) throw new Error(cause);
  const bytes = new Uint8Array(buffer.getMappedRange().slice(0));
  buffer.unmap();
  return bytes;
}

function release(_: Bytes, id: number): void {
  (objects.get(id) as Partial<GPUBuffer> | undefined)?.destroy?.();
  objects.delete(id);
}

/** The solver reads its results in the middle of a frame, so only an engine that can wait has a GPU. */
export async function findGpu(): Promise<{
  services: Services;
  slowServices: Services<Promise<unknown>>;
}> {
  const adapter = canWait && "gpu" in navigator ? await requestAdapter() : null;
  const about = adapter && {
    name: `${adapter.info.vendor} ${adapter.info.architecture}`.trim() || "WebGPU",
    isSoftware: adapter.info.isFallbackAdapter,
    limits: limitsOf(adapter),
  };
  const queue = (id: number): GPUQueue => objects.get(id) as GPUQueue;
  return {
    services: {
      gpuAdapter: () => JSON.stringify(about),
      gpuQueue: (_, device: number, id: number) =>
        objects.set(id, (objects.get(device) as GPUDevice).queue),
      gpuCall: (_, id: number, method: string, given: unknown[]) => call(id, method, given),
      gpuCreate: (_, id: number, method: string, given: unknown[], made: number) =>
        objects.set(made, call(id, method, given)),
      gpuWrite: (bytes, id: number, buffer: number, offset: number) =>
        queue(id).writeBuffer(objects.get(buffer) as GPUBuffer, offset, bytes),
      gpuCompute: compute,
      gpuSubmit: (_, id: number, lists: number[]) =>
        queue(id).submit(lists.map((list) => objects.get(list) as GPUCommandBuffer)),
      gpuRelease: release,
    },
    slowServices: { gpuOpen: open, gpuRead: read },
  };
}
