import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

import { expect } from "@playwright/test";

import { root } from "../studio";
import { siteFolder, swinging, test } from "./site";

test("the site is under 10 MB, even from a host that does not compress", () => {
  const sizes = readdirSync(siteFolder).map((name) => statSync(join(siteFolder, name)).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(10e6);
});

test("the site does not name the folder that it was built in", () => {
  for (const name of readdirSync(siteFolder))
    expect(readFileSync(join(siteFolder, name)).includes(`${root}/`), name).toBe(false);
});

test("the cloth checks pass", async ({ site, page }) => {
  await page.goto(`${site.address}?verify=cloth`);
  await expect(page.locator("pre")).toContainText(/checks pass/, { timeout: 280_000 });
  await expect(page.locator("pre")).toContainText(/\b([1-9]\d*) of \1 checks pass/);
  await page.goto(`${site.address}?verify=clothes`);
  await expect(page.locator("pre")).toContainText('unknown check "clothes"');
});

for (const [browser, prelude] of [
  ["without WebGPU", "delete WorkerNavigator.prototype.gpu;"],
  ["whose WebAssembly cannot wait", "delete WebAssembly.Suspending; delete WebAssembly.promising;"],
]) {
  test(`a browser ${browser} plays and draws, and exports what rumple run does`, async ({
    site,
    page,
  }) => {
    site.prelude = prelude;
    await site.openScene(swinging, { frames: 18 });
    await site.cloth();
    await site.expectChange("the last frame", () => site.press("End"));
    await site.press("Control+e");
    await expect(page.getByText("A film needs WebGPU")).toBeVisible();
    await expect(site.button(/^GIF/)).toHaveCount(0);
    await site.press("Escape");
    expect(await site.export(/^OBJ/)).toBe("scene.zip");
    site.run("scene.json", "-o", "native.obj");
    expect(site.meanGap("got/scene/scene-0000.obj", "native.obj")).toBeGreaterThan(0.02);
    expect(site.meanGap("got/scene/scene-0018.obj", "native.obj")).toBeLessThan(0.001);
  });
}

test("the page is heard in the middle of a frame, which can be stopped", async ({ site }) => {
  // One frame is 100 s of cloth.
  const cloth = { ...swinging.cloth, pin: { points: [0] } };
  const sim = { ...swinging.sim, sleep: false };
  await site.openScene({ sheet: { type: "grid", points: 120 }, cloth, sim }, { fps: 0.01 });
  await site.cloth();
  await site.press("ArrowRight");
  await expect(site.button("Stop")).toBeVisible();
  await site.select("cloth");
  await site.button("Stop").click();
  await expect(site.button("Stop")).toBeHidden();

  await site.press("Control+e");
  await site.button(/^Report/).click();
  await expect(site.status).toContainText("Simulating");
  await site.status.getByRole("button", { name: "Stop" }).click();
  await expect(site.status).toContainText("The export was stopped");
});

test("a scene that is too large for WebAssembly's memory is an error in its node", async ({
  site,
}) => {
  await site.openScene({ ...swinging, sheet: { type: "grid", points: 4000 } });
  await expect(site.page.getByText("out of memory").first()).toBeVisible({ timeout: 280_000 });
  await site.select("sheet");
  await site.enter("points", "12");
  await site.cloth();
});

test("after a crash the work is offered, and not opened unasked", async ({ site, page }) => {
  await site.visit("#example=drape");
  await site.addNode("torus", { x: 100, y: 660 });
  await expect(site.node("torus")).toBeVisible();
  await page.waitForFunction(() => !window.onbeforeunload);
  await page.workers()[0].evaluate(() => {
    performance.now = () => {
      throw new Error("It broke");
    };
  });
  await expect(page.getByText("It broke.")).toBeVisible();
  await site.button("Try again").click();
  await site.button("Recover").click();
  await expect(site.node("torus")).toBeVisible();
});
