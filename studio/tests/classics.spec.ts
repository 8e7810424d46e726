import { copyFileSync } from "node:fs";
import { join } from "node:path";

import { expect } from "@playwright/test";

import { root, test } from "./studio";

const cases = join(root, "tests/fuzz/cases");

test("a demo plays at once, and has its own keys", async ({ studio, page }) => {
  await studio.start("demo", "pbd", "drop-floor");
  await expect(page.getByRole("region", { name: "Nodes" })).toBeHidden();
  for (const [key, said] of Object.entries({
    w: "bend 0.013",
    "]": "Pending mesh: 41x41",
    r: "mesh 41x41",
    t: "Start-up values",
    d: "self-contacts made",
    p: "paused",
  })) {
    await studio.press(key);
    await expect.poll(() => studio.log).toContain(said);
  }
  await studio.press("Control+Space", "?");
  await expect(page.getByRole("region", { name: "Nodes" })).toBeVisible();
  await expect(page.getByRole("dialog", { name: "Keys in force" })).toContainText("WRaise bend");
  await studio.press("?", "Alt+q");
  expect(await studio.ended()).toBe(0);
});

test("a jello world has the original's keys, and shows that it is recording", async ({
  studio,
  page,
}) => {
  await studio.start("studio", join(cases, "good.w"));
  for (const key of "hbsczxve") await studio.expectChange(key, () => studio.press(key));
  await studio.press("f", "Space");
  await expect(page).toHaveTitle(/\(recording\)/);
  await studio.expectFile("good-frames/pic0002.ppm");
  await expect.poll(() => studio.log).toContain("frames a second");
  await studio.press("Space");
  await expect
    .poll(() => studio.log)
    .toMatch(/Recording frames as good-frames\/pic####.ppm[^]*Recorded/);
  expect(studio.read("good-frames/pic0000.ppm")).toMatch(/^P6\n\d+ \d+\n255\n/);
  await studio.press("Escape");
  expect(await studio.ended()).toBe(0);
});

test("a PROX scene has the original's keys", async ({ studio, page }) => {
  for (const name of ["scene_01_a.cfg", "scene_02_b.cfg"])
    copyFileSync(join(cases, "good.cfg"), studio.path(name));
  await studio.start("studio", "scene_01_a.cfg");
  await studio.press("+");
  await expect(studio.field("Frame")).toHaveValue("1");
  for (const [key, name] of Object.entries({
    d: "Shadows",
    c: "Contacts",
    x: "Grain",
    a: "Boxes",
  })) {
    await studio.press(key);
    await expect(studio.button(name)).toHaveAttribute("aria-pressed", String(key !== "d"));
  }
  await studio.press("w");
  await expect(studio.field("How surfaces are drawn")).toHaveValue("wireframe");
  await studio.press("f");
  await studio.expectFile("scene_01_a-frames/0000.png");
  await studio.press("2");
  await expect(page).toHaveTitle("scene_02_b - Rumple");
  await studio.press("5");
  await expect(studio.status).toContainText("there is no scene_05*.cfg");
  await studio.press("Escape");
  expect(await studio.ended()).toBe(0);
});
