import { mkdirSync, readFileSync, writeFileSync } from "node:fs";

import { expect } from "@playwright/test";

import { swinging, test } from "./site";

test("work outlives a reload and a closed tab, and tabs leave each other's alone", async ({
  site,
  page,
  context,
}) => {
  await site.visit("#example=drape");
  await page.reload();
  await expect(page).toHaveTitle("drape - Rumple");
  await site.addNode("torus", { x: 100, y: 660 });
  await expect(site.node("torus")).toBeVisible();
  await page.reload();
  await expect(site.node("torus")).toBeVisible();

  const other = await context.newPage();
  await other.goto(site.address);
  await other.getByRole("button", { name: /^flag / }).click();
  await expect(other).toHaveTitle("flag - Rumple");
  await site.press("Control+s");
  await site.enter("File name", "/tmp/mine");
  await expect(page.getByRole("navigation").last()).toHaveText("Kept in this browser:/files");
  await site.enter("File name", "mine");
  await expect(page).toHaveTitle("mine - Rumple");
  await page.reload();
  await expect(page).toHaveTitle("mine - Rumple");

  await other.keyboard.press("Control+o");
  await other.getByRole("button", { name: "mine.json", exact: true }).dblclick();
  await other.getByRole("group", { name: "torus" }).locator("b").click();
  await other.getByLabel("The node's name").fill("ring");
  await other.keyboard.press("Enter");
  await expect(other).toHaveTitle("mine* - Rumple");
  await other.waitForFunction(() => !window.onbeforeunload);
  await other.close();
  const next = await context.newPage();
  await next.goto(site.address);
  await next.getByRole("button", { name: "Recover", exact: true }).click();
  await expect(next.getByRole("group", { name: "ring" })).toBeVisible();
});

test("a link holds a scene, and one that is cut short says so", async ({ site, page, browser }) => {
  const name = "<b>Tüll</b> & #1";
  await site.openScene({ [name]: { type: "torus" } });
  await site.choose("Make a link");
  const link = await site.field("Link").inputValue();
  const stranger = await browser.newPage();
  await stranger.goto(link);
  await expect(stranger.getByRole("group", { name })).toBeVisible();
  await stranger.close();
  await site.press("Escape");
  await page.goto(link.slice(0, -9));
  await expect(site.status).toContainText("The scene in this link is damaged");
  await expect(site.node(name)).toBeVisible();
});

test("a dropped folder comes back as an archive that rumple run takes", async ({ site, page }) => {
  mkdirSync(site.path("shot/meshes"), { recursive: true });
  const triangle = "\ufeffv 0 1 0\r\nv 1 1 0\r\nv 0 1 1\r\nf 1 2 3\r\n";
  writeFileSync(site.path("shot/meshes/voile é.obj"), Buffer.from(triangle, "utf16le"));
  writeFileSync(site.path("shot/.DS_Store"), "");
  const nodes = { ...swinging, sheet: { type: "file", path: "meshes/voile é.obj" } };
  nodes.cloth = { ...nodes.cloth, pin: { where: "x < 0.1" } };
  writeFileSync(site.path("shot/mine.json"), JSON.stringify({ frames: 6, nodes }));
  await site.visit();
  await expect(site.button(/^New scene/)).toBeVisible();
  const protocol = await page.context().newCDPSession(page);
  const data = { items: [], files: [site.path("shot")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await protocol.send("Input.dispatchDragEvent", { type, x: 900, y: 300, data });
  await expect(site.node("sim")).toContainText("ms");
  await site.choose("Make a link");
  await expect(site.status).toContainText("A link cannot hold the file");

  await page.reload();
  await expect(site.node("sim")).toContainText("ms");
  expect(await site.download(() => site.choose("Download the scene"))).toBe("mine.zip");
  site.run("shot/mine.json", "-o", "before.obj");
  site.run("got/mine/mine.json", "-o", "after.obj");
  expect(site.meanGap("before.obj", "after.obj")).toBe(0);
  expect(await site.download(() => site.press("F9"))).toBe("mine.png");
  expect(readFileSync(site.path("got/mine.png")).length).toBeGreaterThan(5000);

  await site.press("Control+o");
  for (let up = 0; up < 2; ++up) await site.button("..").click();
  await site.button("Delete dropped").click();
  await site.button("Delete").click();
  await expect(page.getByRole("dialog")).toContainText("The scene that is open needs");
  await site.press("Escape", "Alt+n", "Control+o");
  await site.button("Delete dropped").click();
  await site.button("Delete").click();
  await expect(site.button("dropped")).toBeHidden();
  await page.reload();
  await expect(page).toHaveTitle("untitled - Rumple");
  await site.press("Control+o");
  await expect(page.getByText("Nothing here can be opened")).toBeVisible();
  await expect(site.button("dropped")).toBeHidden();
});

test("a browser that has no room says so", async ({ site }) => {
  site.prelude = `IDBObjectStore.prototype.put = () => { throw new Error("over its quota") };`;
  await site.visit("#example=drape");
  await site.addNode("torus", { x: 100, y: 660 });
  await expect(site.status).toContainText("cannot keep your work (over its quota)");
  expect(await site.download(() => site.choose("Download the scene"))).toBe("drape.json");
  expect(site.read("got/drape.json")).toContain("torus");
});
