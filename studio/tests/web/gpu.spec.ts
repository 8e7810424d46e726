// On Chromium's software WebGPU.
import { readFileSync } from "node:fs";

import { expect } from "@playwright/test";
import { decode } from "fast-png";
import { GifReader } from "omggif";

import config from "../../playwright.config";
import { swinging, test } from "./site";

const { launchOptions } = config.use ?? {};
test.use({
  launchOptions: {
    ...launchOptions,
    args: [...(launchOptions?.args ?? []), "--enable-unsafe-webgpu"],
  },
});

test("the GPU takes every step, and agrees with the native CPU", async ({ site }) => {
  await site.openScene(swinging, { frames: 18 }, "?device=gpu");
  await site.export(/^OBJ/);
  expect(await site.messages()).toMatch(/on gpu \(.*\), 1 thread$/m);
  site.run("scene.json", "-o", "native.obj");
  expect(site.meanGap("got/scene/scene-0000.obj", "native.obj")).toBeGreaterThan(0.02);
  expect(site.meanGap("got/scene/scene-0018.obj", "native.obj")).toBeLessThan(0.001);
});

for (const [fault, deed] of [
  ["is lost", "device.destroy()"],
  ["has an error", "device.createBuffer({ size: 4, usage: 0 })"],
]) {
  test(`a shot finishes on the CPU if the GPU ${fault}`, async ({ site }) => {
    site.prelude = `{
      const create = GPUDevice.prototype.createCommandEncoder;
      let count = 0;
      GPUDevice.prototype.createCommandEncoder = function () {
        const device = this;
        if (++count >= 40) ${deed};
        return create.call(this);
      };
    }`;
    await site.openScene(swinging, { frames: 18 }, "?device=gpu");
    await site.export(/^OBJ/);
    expect(await site.messages()).toMatch(/frames on the CPU/);
    site.run("scene.json", "-o", "native.obj");
    expect(site.meanGap("got/scene/scene-0018.obj", "native.obj")).toBeLessThan(0.001);
  });
}

test("the renderer draws what the native one does", async ({ site }) => {
  await site.openScene(swinging, { frames: 2, fps: 6 });
  await site.export(/^PNG/);
  await site.export(/^GIF/);
  site.run("scene.json", "-o", "native.png");
  const native = decode(readFileSync(site.path("native.png")));
  const gif = new GifReader(readFileSync(site.path("got/scene.gif")));
  const film = new Uint8Array(4 * gif.width * gif.height);
  for (let k = 0; k < gif.numFrames(); ++k) gif.decodeAndBlitFrameRGBA(k, film);
  const png = (frame: number) =>
    decode(readFileSync(site.path(`got/scene/scene-000${frame}.png`))).data;
  const meanError = (levels: ArrayLike<number>) =>
    [...native.data].reduce((sum, level, k) => sum + Math.abs(level - levels[k]), 0) /
    native.data.length;
  expect(meanError(png(0))).toBeGreaterThan(3);
  expect(meanError(png(2))).toBeLessThan(1);
  expect(meanError(film.filter((_, k) => k % 4 < 3))).toBeLessThan(2);
});
