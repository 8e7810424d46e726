// The WebAssembly engine beside one native thread, on C2. See docs/benchmarks.md.
import { writeFileSync } from "node:fs";

import { test } from "../tests/web/site";

/** As bench/scenes.py has it: 64 × 64 points, with every cell cut along the same diagonal. */
function sheetText(count = 64) {
  const lines = [];
  const place = (k: number) => (2 * k) / (count - 1) - 1;
  for (let k = 0; k < count * count; ++k)
    lines.push(`v ${place(k % count)} 1.3 ${place(Math.floor(k / count))}`);
  for (let k = 1; k <= count * (count - 1); ++k) {
    if (k % count > 0)
      lines.push(`f ${k} ${k + count} ${k + count + 1}`, `f ${k} ${k + count + 1} ${k + 1}`);
  }
  return lines.join("\n");
}

const fabric = { density: 0.2, stretch: 7000, bend: 0, poisson: 0, damping: 0, thickness: 0.005 };
const nodes = {
  mesh: { type: "file", path: "cloth.obj" },
  cloth: { type: "cloth", in: "mesh", friction: 0.5, ...fabric },
  sphere: { type: "sphere", center: [0, 0.6, 0], radius: 0.4 },
  ball: { type: "collider", in: "sphere", friction: 0.5 },
  floor: { type: "ground", friction: 0.5 },
  sim: { type: "simulate", in: ["cloth", "ball", "floor"], air: 0, sleep: false },
};

test("C2 in WebAssembly", async ({ site }) => {
  writeFileSync(site.path("cloth.obj"), sheetText());
  writeFileSync(site.path("c2.json"), JSON.stringify({ fps: 60, frames: 120, nodes }));
  await site.visit("?device=cpu");
  await site.bring(site.path("c2.json"), site.path("cloth.obj"));
  await site.picture();
  const meanOf = (name: string, figure: string) =>
    JSON.parse(site.read(name))
      .frames.slice(1)
      .reduce((sum: number, frame: Record<string, number>) => sum + frame[figure] / 120, 0);
  for (let round = 0; round < 5; ++round) {
    site.run("c2.json", "--device", "cpu", "--threads", "1", "--report", "native.json");
    await site.export(/^Report/);
    const [native, web] = ["native.json", "got/c2-report.json"].map((name) =>
      meanOf(name, "solve_ms"),
    );
    console.log(
      `${web.toFixed(1)} ms a frame, and ${native.toFixed(1)} natively: ${(web / native).toFixed(2)}`,
    );
  }
});
