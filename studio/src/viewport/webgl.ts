import type { Pair } from "../engine/topics";

/** What has just been drawn: three bytes for each pixel, in rows from the top. */
export function readPixels(gl: WebGL2RenderingContext): [Pair, Uint8Array] {
  const [width, height] = [gl.drawingBufferWidth, gl.drawingBufferHeight];
  const read = new Uint8Array(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, read);
  const pixels = new Uint8Array(3 * width * height);
  let to = 0;
  for (let row = height - 1; row >= 0; --row) {
    for (let from = 4 * row * width; from < 4 * (row + 1) * width; ++from) {
      if (from % 4 !== 3) pixels[to++] = read[from] as number;
    }
  }
  return [[width, height], pixels];
}

const probe = new OffscreenCanvas(1, 1).getContext("webgl2");

export function canDraw(): boolean {
  return probe !== null;
}

export function drawsInSoftware(): boolean {
  const names = probe?.getExtension("WEBGL_debug_renderer_info");
  const name: unknown = names && probe?.getParameter(names.UNMASKED_RENDERER_WEBGL);
  return /swiftshader|llvmpipe|software|basic render/i.test(String(name));
}

/** Tells when what has been drawn is done, so that slow pictures do not pile up. */
export class Fence {
  private sync: WebGLSync | null = null;

  constructor(private readonly gl: WebGL2RenderingContext) {}

  get isPassed(): boolean {
    const { gl, sync } = this;
    return !sync || gl.getSyncParameter(sync, gl.SYNC_STATUS) !== gl.UNSIGNALED;
  }

  set(): void {
    this.gl.deleteSync(this.sync);
    this.sync = this.gl.fenceSync(this.gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    this.gl.flush();
  }
}
