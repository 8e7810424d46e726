// The page's speed with the native engine. See docs/benchmarks.md.
import { join } from "node:path";

import { expect, type Page } from "@playwright/test";

import { placeIn, type Studio, test } from "../tests/studio";

interface Watched {
  solveMs: number[];
  pictures: number;
  bytes: number;
  /** ms from each edit to its picture's arrival, and to the end of its drawing. */
  edits: [number, number][];
}

const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];
const watched = (page: Page) => page.evaluate(() => Reflect.get(window, "watched") as Watched);

/** Listens in on the page's socket. */
test.beforeEach(({ page }) =>
  page.addInitScript(() => {
    const seen: Watched = { solveMs: [], pictures: 0, bytes: 0, edits: [] };
    const headOf = (packet: ArrayBuffer) =>
      JSON.parse(
        new TextDecoder().decode(
          new Uint8Array(packet, 4, new DataView(packet).getUint32(0, true)),
        ),
      );
    let [editedAt, arrivedAt] = [0, 0];
    class Watching extends WebSocket {
      constructor(address: string) {
        super(address);
        this.addEventListener("message", ({ data }) => {
          const { topics, picture } = headOf(data);
          seen.solveMs = topics?.plots?.solveMs ?? seen.solveMs;
          if (!picture) return;
          [seen.pictures, seen.bytes] = [seen.pictures + 1, data.byteLength];
          if (editedAt && picture.surfaces.some(({ points }: { points: unknown }) => points))
            arrivedAt = performance.now();
        });
      }
      send(packet: ArrayBuffer) {
        super.send(packet);
        const command = headOf(packet).do;
        if (command === "enter") [editedAt, arrivedAt] = [performance.now(), 0];
        if (command !== "drawn" || !arrivedAt) return;
        queueMicrotask(() => {
          // Reading a pixel waits for the drawing to end.
          const gl = document.querySelector("canvas")?.getContext("webgl2");
          gl?.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
          seen.edits.push([arrivedAt - editedAt, performance.now() - editedAt]);
          editedAt = arrivedAt = 0;
        });
      }
    }
    Object.assign(window, { WebSocket: Watching, watched: seen });
  }),
);

test("what playing G1 costs the solver", async ({ studio, page }) => {
  test.skip(!process.env.RUMPLE_SAMPLES, "needs RUMPLE_SAMPLES");
  const scene = join(process.env.RUMPLE_SAMPLES ?? "", "wardrobe/tee_walk.json");
  for (let round = 0; round < 3; ++round) {
    studio.run(scene, "--threads", "1", "--report", "report.json");
    const { frames } = JSON.parse(studio.read("report.json"));
    const alone = mean(frames.slice(1).map(({ solve_ms }: { solve_ms: number }) => solve_ms));
    await studio.start("studio", scene);
    await studio.field("What playback does at the last frame").selectOption("stop");
    await studio.picture();
    await studio.press("Space");
    await expect
      .poll(async () => (await watched(page)).solveMs.length, { intervals: [2000] })
      .toBe(frames.length);
    const { solveMs, pictures, bytes } = await watched(page);
    const played = mean(solveMs.slice(1));
    console.log(
      `G1: ${alone.toFixed(1)} ms a frame in a run, and ${played.toFixed(1)} in the page:`,
      `${(played / alone).toFixed(2)} times (target 1.1). ${pictures} pictures, of ${Math.round(bytes / 1e3)} kB`,
    );
    studio.process?.kill();
    await studio.ended();
  }
});

/** The processor time of the page's thread, in ms: scripts, styles, layout and painting. */
async function pageTime(studio: Studio, act: () => Promise<unknown>) {
  const tools = await studio.page.context().newCDPSession(studio.page);
  await tools.send("Performance.enable", { timeDomain: "threadTicks" });
  const spent = async () =>
    (await tools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")
      ?.value ?? NaN;
  const before = await spent();
  await act();
  const ms = 1000 * ((await spent()) - before);
  await tools.detach();
  return ms;
}

test("the page's own work with 200 nodes in view", async ({ studio, page }) => {
  // Forty branches of five, each of which turns.
  const types = ["box", "transform", "noise", "transform", "material"];
  const nodes = Array.from({ length: 200 }, (_, k) => {
    const turning = { rotate: { formula: [0, "90 * t", 0] }, translate: [(k / 5) % 8, 0, k / 40] };
    const layout = [170 * (k % 10), 56 * Math.floor(k / 10)];
    return [
      `n${k}`,
      {
        type: types[k % 5],
        layout,
        ...(k % 5 > 0 && { in: `n${k - 1}` }),
        ...(k % 5 === 3 && turning),
      },
    ];
  });
  await studio.open(Object.fromEntries(nodes), { frames: 100_000 });
  await studio.select("n2");
  await studio.picture();
  const report = (what: string, ms: number) =>
    console.log(`200 nodes, ${what}: ${ms.toFixed(1)} ms a frame (target 8)`);

  await studio.press("Space");
  await page.waitForTimeout(3000);
  const before = (await watched(page)).pictures;
  const playing = await pageTime(studio, () => page.waitForTimeout(10_000));
  report("playing", playing / ((await watched(page)).pictures - before));
  await studio.press("Space");
  await studio.picture();

  // The browser hands the page one step of the pointer in each frame.
  const steps = 120;
  for (const [what, button] of [
    ["dragging a node", "left"],
    ["panning", "middle"],
  ] as const) {
    const { x, y } = await placeIn(studio.node("n42"), 0.3);
    await studio.hold({ x, y }, { x: x + 10, y }, button);
    report(
      what,
      (await pageTime(studio, () => page.mouse.move(x - 60, y + 40, { steps }))) / steps,
    );
    await page.mouse.up({ button });
  }
  await studio.press("Control+z", "Control+a", "f");
  const canvas = page.getByRole("region", { name: "Nodes" });
  const [from, to] = [await placeIn(canvas, 0.01, 0.01), await placeIn(canvas, 0.99, 0.99)];
  await studio.click(from);
  await studio.hold(from, { x: from.x + 10, y: from.y + 10 });
  const boxing = await pageTime(studio, () => page.mouse.move(to.x, to.y, { steps }));
  report("dragging a box round them all", boxing / steps);
  await page.mouse.up();
});

for (const isWhole of [false, true]) {
  const how = isWhole ? "whole, as for a GPU" : "as a stand-in";
  test(`an edit at the head of a chain of 100,489 points, ${how}`, async ({ studio, page }) => {
    // A page that is not told its renderer's name takes it for a GPU.
    await page.addInitScript((hides) => {
      const { prototype } = WebGL2RenderingContext;
      const get = prototype.getExtension as (name: string) => unknown;
      Object.assign(prototype, {
        getExtension(name: string) {
          return hides && name.includes("debug_renderer") ? null : get.call(this, name);
        },
      });
    }, isWhole);
    studio.threads = [];
    await studio.open({
      sheet: { type: "grid", points: 317 },
      bumps: { type: "noise", in: "sheet" },
      tilted: { type: "transform", in: "bumps", rotate: [20, 0, 0] },
      smooth: { type: "normals", in: "tilted" },
      dyed: { type: "material", in: "smooth" },
    });
    await studio.select("sheet");
    for (let edit = 1; edit <= 7; ++edit) {
      await studio.picture();
      await studio.enter("size 1", `1.${edit}`);
      await expect
        .poll(async () => (await watched(page)).edits.length, { intervals: [500] })
        .toBe(edit);
    }
    const { edits } = await watched(page);
    const [arrived, shown] = [0, 1].map((k) => median(edits.map((times) => times[k])).toFixed(0));
    console.log(
      `100,489 points, ${how}: at the page in ${arrived} ms, and drawn in ${shown} (target 150)`,
    );
  });
}
