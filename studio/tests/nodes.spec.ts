import { expect } from "@playwright/test";

import { boxOf, placeIn, sheet, type Studio, test } from "./studio";

const outputOf = (studio: Studio, name: string) => placeIn(studio.node(name).locator(".source"));
const inputOf = (studio: Studio, name: string) => placeIn(studio.node(name).locator(".target"));
const canvasOf = (studio: Studio) => studio.page.getByRole("region", { name: "Nodes" });

test("nodes are found by other programs' words, wired, rewired, inserted and cut", async ({
  studio,
  page,
}) => {
  await studio.open(sheet);
  const below = await placeIn(canvasOf(studio), 0.5, 0.8);
  await page.mouse.click(below.x, below.y, { button: "right" });
  for (const [word, type] of Object.entries({
    vellum: "cloth",
    softbody: "soft",
    merge: "merge",
    stitch: "cloth",
  })) {
    await studio.field("Search for a node").fill(word);
    await expect(page.getByRole("dialog").getByRole("option").first()).toHaveText(
      new RegExp(`^${type}`),
    );
  }
  await studio.press("Escape");

  await studio.addNode("mountain", below);
  await expect(studio.node("noise")).toContainText("it needs an input");
  const [from, to] = [await outputOf(studio, "sheet"), await inputOf(studio, "cloth")];
  await studio.drag(below, { x: (from.x + to.x) / 2, y: from.y });
  await studio.expectValue("cloth", "in").toBe("noise");
  await studio.expectValue("noise", "in").toBe("sheet");
  await studio.press("l");
  await studio.expectValue("noise", "layout").toEqual([194, 0]);
  const rim = await placeIn(canvasOf(studio), 1);
  await expect
    .poll(async () => (await outputOf(studio, "sim")).x, "all are in view")
    .toBeLessThan(rim.x);

  await studio.drag(await outputOf(studio, "sim"), await placeIn(studio.node("noise")));
  await expect(studio.status).toContainText("that would make a cycle");
  await studio.drag(await inputOf(studio, "cloth"), await placeIn(studio.node("sim")));
  await studio.expectValue("sim", "in").toEqual(["cloth", "noise"]);
  await studio.drag(await inputOf(studio, "sim"), below);
  await studio.expectValue("sim", "in").toBe("cloth");

  await studio.drag(await outputOf(studio, "noise"), below);
  await studio.enter("Search for a node", "coll");
  await studio.expectValue("collider", "in").toBe("noise");
});

test("nodes are selected, copied, bypassed, displayed, framed and brought back", async ({
  studio,
  page,
}) => {
  await studio.open(sheet);
  const canvas = canvasOf(studio);
  await studio.drag(
    await placeIn(canvas, 0.02, 0.2),
    await placeIn(studio.node("cloth"), 0.5, 1.5),
  );
  await expect(page.getByText("2 nodes are selected")).toBeVisible();
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await studio.press("Control+c");
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toContain('"type": "cloth"');
  const low = await placeIn(canvas, 0.3, 0.85);
  await page.mouse.move(low.x, low.y);
  await studio.press("Control+v");
  await studio.expectValue("cloth2", "in").toBe("sheet2");
  await studio.press("Control+d");
  await studio.expectValue("cloth3", "in").toBe("sheet3");
  await studio.press("Delete", "Control+z", "Control+z", "Control+z", "Control+Shift+z");
  await expect
    .poll(() => Object.keys(studio.unsaved().nodes))
    .toEqual([...Object.keys(sheet), "sheet2", "cloth2"]);

  await studio.select("cloth");
  await studio.press("b", "d");
  await expect
    .poll(() => studio.unsaved())
    .toMatchObject({ output: "cloth", nodes: { cloth: { bypass: true } } });

  await studio.press("Control+g");
  await studio.enter("The note's text", "Fabric");
  const title = await placeIn(page.getByText("Fabric", { exact: true }));
  await studio.drag(title, { x: title.x, y: title.y - 70 });
  await expect.poll(() => (studio.unsaved().nodes.cloth?.layout as number[])[1]).toBeLessThan(-30);
  expect(studio.unsaved()).toMatchObject({
    notes: [{ text: "Fabric", frame: true }],
    nodes: { sim: { layout: [388, 0] } },
  });

  const before = await placeIn(studio.node("sim"));
  const empty = await placeIn(canvas, 0.9, 0.1);
  for (const button of ["middle", "right"] as const)
    await studio.drag(empty, { x: empty.x - 40, y: empty.y }, button);
  await expect
    .poll(async () => (await placeIn(studio.node("sim"))).x)
    .toBeCloseTo(before.x - 80, 0);
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await page.mouse.wheel(0, 300);
  await expect.poll(async () => (await placeIn(studio.node("sim"))).y).toBeLessThan(before.y - 10);
});

test("values are typed, dragged and keyed, and a slip changes nothing", async ({
  studio,
  page,
}) => {
  await studio.open(sheet);
  await studio.select("cloth");
  await studio.press("Control+f");
  await page.keyboard.type("density");
  await studio.press("Tab");
  await page.keyboard.type("0.4\n");
  await studio.expectValue("cloth", "density").toBe(0.4);
  for (const [slip, why] of [
    ["0.0.4", "is not a number"],
    ["-3", "out of range"],
  ]) {
    await studio.enter("density", slip);
    await expect(studio.status).toContainText(why);
    await expect(studio.field("density")).toHaveValue("0.4");
  }
  await studio.field("density").fill("7");
  await studio.press("Escape");
  const field = await placeIn(studio.field("density"));
  await studio.drag(field, { x: field.x + 50, y: field.y });
  await studio.expectValue("cloth", "density").toBe(0.6);
  await studio.press("Control+z");
  await studio.expectValue("cloth", "density").toBe(0.4);

  await studio.select("sheet");
  await studio.button("Set a key on center at this frame").click();
  await studio.enter("Frame", "6");
  await studio.enter("center 2", "1");
  const track = page.locator(".track");
  await studio.drag(await placeIn(studio.button("Key at frame 6")), await placeIn(track));
  await studio.expectValue("sheet", "center").toEqual({
    keys: [
      [0, [0, 0, 0]],
      [1, [0, 1, 0]],
    ],
  });
  await studio.button("Key at frame 0").click();
  await studio.press("Delete");
  await studio.expectValue("sheet", "center").toEqual({ keys: [[1, [0, 1, 0]]] });
});

test("names and messages stay text, and a fault leaves the last good picture", async ({
  studio,
  page,
}) => {
  const name = `<img src=x onerror="alert(1)">'"]\\`;
  await studio.open(
    {
      [name]: sheet.sheet,
      ["__proto__"]: { type: "expression", in: name },
      cloth: { type: "cloth", in: "__proto__" },
      "! 布": { type: "none such" },
    },
    { overlay: ["<b>bold</b>"], notes: [{ text: "<i>slanted</i>", layout: [0, 80] }] },
  );
  for (const text of ["<b>bold</b>", "<i>slanted</i>"])
    await expect(page.getByText(text)).toBeVisible();
  await studio.select(name);
  await studio.select("__proto__");
  await studio.enter("The node's name", name);
  await expect(studio.status).toContainText('another node is called "<img src=x');
  await expect(page.locator("img")).toHaveCount(0);

  const good = (await studio.cloth()).length;
  await studio.enter("y", "sqrt(-1)");
  await expect(page.getByRole("alert")).toContainText("last good picture. __proto__");
  await expect(studio.node("__proto__")).toContainText("point");
  expect((await studio.cloth()).length).toBeGreaterThan(0.9 * good);
  await studio.select("! 布");
  await studio.button("Show the node").click();
  await expect(studio.field("The node's name")).toHaveValue("__proto__");
});

test("a newcomer's chain is kept in view and whole, and is told what it lacks", async ({
  studio,
  page,
}) => {
  await studio.open({ sheet: sheet.sheet, cloth: sheet.cloth });
  await studio.press("Space");
  await expect(studio.status).toContainText(
    '"cloth" takes no part until it is wired into a simulate',
  );
  await studio.press("Space");

  // A wire follows a node while that is dragged, and the engine is not asked.
  const wire = page.locator(".react-flow__edge-path");
  const [start, flat] = [await placeIn(studio.node("cloth"), 0.3), await wire.getAttribute("d")];
  await studio.hold(start, { x: start.x + 100, y: start.y + 40 });
  await expect(wire).not.toHaveAttribute("d", String(flat));
  await page.mouse.up();
  await studio.expectValue("cloth", "layout").toEqual([292, 40]);

  await studio.addNode("noise", await placeIn(wire));
  await studio.expectValue("cloth", "in").toBe("noise");
  await studio.select("cloth");
  await studio.button("Paint density").click();
  await studio.enter("density 2", "0.7");
  await studio.expectValue("cloth", "density").toMatchObject({ range: [0.15, 0.7] });
  const { x, width } = await boxOf(canvasOf(studio));
  await expect.poll(async () => (await placeIn(studio.node("sheet"))).x).toBeGreaterThan(x);
  await expect.poll(async () => (await placeIn(studio.node("cloth"))).x).toBeLessThan(x + width);

  await studio.select("noise");
  await studio.press("Delete");
  await studio.expectValue("paint", "in").toBe("sheet");
});

test("a formula with a slip stays to be mended, and a note grows with its text", async ({
  studio,
  page,
}) => {
  await studio.open({ box: { type: "box", center: { formula: [0, "t", 0] } } });
  await studio.select("box");
  const field = studio.field("center 2");
  await studio.enter("center 2", "sin(t");
  await expect(field).toHaveAttribute("aria-invalid", "true");
  await field.focus();
  await studio.press("End", ")", "Enter");
  await studio.expectValue("box", "center").toEqual({ formula: [0, "sin(t)", 0] });
  await expect(field).toHaveAttribute("aria-invalid", "false");

  await studio.press("n");
  await studio.field("The note's text").fill("строка\n".repeat(9));
  await studio.press("Escape");
  await expect.poll(() => studio.unsaved().notes).toMatchObject([{ text: "строка\n".repeat(9) }]);
  const text = page.getByRole("note").locator("p");
  expect(await text.evaluate((one) => one.scrollHeight - one.clientHeight)).toBe(0);
});
