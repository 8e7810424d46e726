import { readdirSync, readFileSync, writeFileSync } from "node:fs";

import { expect } from "@playwright/test";

import { sheet, test } from "./studio";

const triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

test("work outlives a reload, a second tab and a crash, and is not dropped unasked", async ({
  studio,
  page,
}) => {
  await studio.start("studio");
  await studio.button(/^drape /).click();
  await expect(page).toHaveTitle("drape - Rumple");
  await studio.addNode("torus", { x: 100, y: 660 });
  await expect(studio.node("torus")).toBeVisible();
  await page.reload();
  await expect(studio.node("torus")).toBeVisible();
  const other = await page.context().newPage();
  await other.goto(studio.address);
  await expect(other).toHaveTitle("drape* - Rumple");
  await other.close();
  await studio.button("Use it here").click();
  await studio.expectValue("torus", "type").toBe("torus");

  await expect(studio.node("torus")).toBeVisible();
  studio.process?.kill("SIGKILL");
  await expect(page.getByText("The studio does not answer")).toBeVisible();
  await studio.ended();
  await studio.start("studio");
  await studio.button("Recover").click();
  await expect(page).toHaveTitle("drape* - Rumple");
  await studio.press("Alt+n");
  await studio.button("Cancel").click();
  await studio.press("F9");
  await studio.expectFile("drape.png");
  await studio.press("F9");
  await studio.expectFile("drape-2.png");
  expect(readFileSync(studio.path("drape.png")).length).toBeGreaterThan(5000);
  await studio.press("Alt+q");
  await expect(page.getByRole("dialog", { name: "Save your changes?" })).toBeVisible();
  await studio.press("d");
  expect(await studio.ended()).toBe(0);
  expect(studio.unsaved().nodes).toEqual({});
});

test("a newcomer dresses their own character, and exports the garment", async ({
  studio,
  page,
}) => {
  studio.run("tee", "--only", "mannequin", "--frames", "2", "-o", "actor.glb");
  writeFileSync(studio.path("bib.obj"), "v -0.1 1.2 0.3\nv 0.1 1.2 0.3\nv 0 1.4 0.3\nf 1 2 3\n");
  await studio.start("studio");
  await studio.button(/^Dress a character/).click();
  for (const [slot, file] of [
    [/^Your character/, "actor.glb"],
    [/^Its garment/, "bib.obj"],
  ] as const) {
    await studio.button(slot).click();
    await studio.button(file).dblclick();
  }
  await studio.button("Dress").click();
  await expect(page).toHaveTitle("actor-dressed* - Rumple");
  await expect(studio.node("sim")).toContainText("ms");
  await studio.button("Export").click();
  await studio.field("What to export").selectOption("garment");
  await studio.button(/^glTF/).click();
  await expect(studio.field("File name")).toHaveValue("actor-dressed.glb");
  await studio.enter("File name", "actor.glb");
  await expect(page.getByText("Press again to replace it")).toBeVisible();
  await studio.press("Enter");
  await expect(studio.status).toContainText(/actor\.glb.*(replace|over)/);
  await studio.press("Control+e");
  await studio.field("What to export").selectOption("garment");
  await studio.button(/^OBJ/).click();
  await studio.enter("File name", "last");
  await expect(studio.status).toContainText("wrote");
  expect(studio.read("last.obj").match(/^v /gm)).toHaveLength(3);
});

test("a file is dropped, comments are kept, and an export is stopped", async ({ studio, page }) => {
  const text = `// Mine.\n${JSON.stringify({ frames: 1_000_000, nodes: sheet })}`;
  writeFileSync(studio.path("mine.json"), text);
  await studio.start("studio");
  await studio.button(/^Open a file/).click();
  await studio.button("mine.json").dblclick();
  await expect(page).toHaveTitle("mine - Rumple");
  const dataTransfer = await page.evaluateHandle((mesh) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([mesh], "sail.obj"));
    return transfer;
  }, triangle);
  await studio.viewport.dispatchEvent("drop", { dataTransfer });
  await expect(studio.field("path")).toHaveValue("dropped/sail.obj");
  await studio.press("Control+s");
  await studio.expectFile("mine.json.bak");
  expect([studio.read("mine.json.bak"), studio.read("dropped/sail.obj")]).toEqual([text, triangle]);

  await studio.press("Control+e");
  await studio.button(/^Report/).click();
  await studio.enter("File name", "endless");
  await expect(studio.status).toContainText(/Simulating [1-9]/);
  await studio.button("Stop").click();
  await expect(studio.status).toContainText("The export was stopped");
  expect(readdirSync(studio.folder).join()).not.toContain("endless");
});
