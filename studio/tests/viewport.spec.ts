import { expect } from "@playwright/test";

import { least, middleOf, placeIn, sheet, test } from "./studio";

const hanging = { ...sheet, cloth: { ...sheet.cloth, pin: { points: [0, 8] } } };

test("a cloth is built, pinned, played, pulled, saved and run", async ({ studio, page }) => {
  await studio.start("studio");
  await studio.button(/^New scene/).click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  for (const [index, type] of ["grid", "cloth", "simulate"].entries()) {
    await studio.addNode(type, { x: 100 + 185 * index, y: 480 + 60 * (index % 2) });
    await expect(studio.field("The node's name")).toHaveValue(type);
    for (const axis of type === "grid" ? [1, 2] : []) await studio.enter(`points ${axis}`, "6");
  }
  for (const [source, user] of [
    ["grid", "cloth"],
    ["cloth", "simulate"],
  ])
    await studio.drag(
      await placeIn(studio.node(source).locator(".source")),
      await placeIn(studio.node(user).locator(".target")),
    );
  await studio.expectValue("simulate", "in").toBe("cloth");

  const start = await studio.cloth();
  await studio.click(middleOf(start));
  await expect(studio.field("The node's name")).toHaveValue("cloth");
  await studio.press("i");
  await expect(studio.button("Done")).toBeVisible();
  await studio.picture();
  await studio.click(least(start, ({ x }) => x));
  await studio.click(least(start, ({ y }) => y));
  await studio.expectValue("cloth", "pin").toEqual({
    places: [
      [0, 0, 0],
      [0, 0, 1],
    ],
  });
  await studio.press("Enter", "Space");
  const lowest = least(start, ({ y }) => -y).y;
  await expect
    .poll(async () => least(await studio.pixels("cloth"), ({ y }) => -y).y)
    .toBeGreaterThan(lowest + 20);
  await studio.button("Pause").click();
  await studio.press("Home");
  await expect(studio.field("Frame")).toHaveValue("0");
  await studio.picture();

  // Ctrl takes hold of a body while it is paused, which a test can aim at.
  const top = least(start, ({ y }) => y).y;
  await page.keyboard.down("Control");
  await studio.hold(middleOf(start), { x: middleOf(start).x, y: top - 80 });
  await expect
    .poll(async () => least(await studio.pixels("cloth"), ({ y }) => y).y)
    .toBeLessThan(top - 30);
  await page.mouse.up();
  await page.keyboard.up("Control");

  await studio.press("Space", "Control+s");
  await studio.enter("File name", "my flag");
  await expect(page).toHaveTitle("my flag - Rumple");
  await studio.press("Alt+q");
  await expect(page.getByText("The studio has ended")).toBeVisible();
  expect(await studio.ended()).toBe(0);
  expect(studio.unsaved().nodes).toEqual({});

  studio.run("my flag.json", "--frames", "20", "-o", "##.obj", "--set", "grid.points=[7, 12]");
  const [first, last] = ["00.obj", "20.obj"].map(
    (name) => studio.read(name).match(/^v .*/gm) ?? [],
  );
  expect(last.filter((line, index) => line === first[index])).toHaveLength(2);
});

test("the camera orbits, pans, zooms, flies, frames and comes home", async ({ studio, page }) => {
  await studio.open(hanging);
  const home = await studio.picture();
  const at = await placeIn(studio.viewport, 0.2, 0.8);
  const to = { x: at.x + 40, y: at.y + 20 };
  await studio.expectChange("an orbit", () => studio.drag(at, to));
  await studio.expectChange("a pan", () => studio.drag(at, to, "middle"));
  await studio.expectChange("the wheel", () => page.mouse.wheel(0, 200));
  await page.mouse.down({ button: "right" });
  const before = middleOf(await studio.cloth());
  await page.keyboard.down("d");
  await expect
    .poll(async () => middleOf(await studio.pixels("cloth")).x > before.x - 10)
    .toBe(false);
  await page.keyboard.up("d");
  await page.mouse.up({ button: "right" });
  await studio.expectChange("F", () => studio.press("f"));
  await studio.press("0");
  await expect.poll(async () => (await studio.picture()) === home).toBe(true);
});

test("each style and switch changes the picture", async ({ studio }) => {
  await studio.open({
    sheet: { type: "grid", points: 6, center: [0, 1.5, 0] },
    net: { type: "springs", in: "sheet", pin: { points: [0, 5] } },
    box: { type: "box", size: 0.4, center: [1, 0.2, 0] },
    crate: { type: "rigid", in: "box", grain: { direction: [0, 0, 1] } },
    wire: {
      type: "curve",
      through: [
        [-1, 1, 0],
        [-1, 0.2, 0.5],
      ],
      points: 4,
    },
    floor: { type: "ground" },
    sim: { type: "simulate", in: ["net", "crate", "floor"] },
  });
  await studio.enter("Frame", "10");
  for (const name of ["Shadows", "See-through", "Pins", "Contacts", "Boxes", "Grain", "Axes"])
    await studio.expectChange(name, () => studio.button(name).click());
  for (const style of ["Position", "Normal", "Strain", "Wireframe"])
    await studio.expectChange(style, () =>
      studio.field("How surfaces are drawn").selectOption(style),
    );
});

test("handles move a body, and a brush paints it and pins it", async ({ studio, page }) => {
  await studio.open(sheet);
  const middle = middleOf(await studio.cloth());
  await studio.select("cloth");
  await studio.button("Paint density").click();
  await expect(studio.button("Done")).toBeVisible();
  await studio.expectChange("a stroke", () =>
    studio.drag(middle, { x: middle.x + 60, y: middle.y }),
  );
  await expect
    .poll(() => (studio.unsaved().nodes.paint?.dabs as unknown[])?.length)
    .toBeGreaterThan(1);
  await studio.press("Enter", "i");
  await studio.button("Brush").click();
  await studio.picture();
  await studio.click(middle);
  await studio.expectValue("cloth", "pin").toHaveProperty("places");
  await studio.button("Border").click();
  await studio.expectChange("the border that is offered", () =>
    page.mouse.move(middle.x, middle.y),
  );
  await studio.click(middle);
  await studio.expectValue("cloth", "pin").toHaveProperty("borders");
  await studio.press("Escape", "g");

  await expect.poll(async () => (await studio.pixels("green")).length).toBeGreaterThan(20);
  await studio.picture();
  const tip = least(await studio.pixels("green"), ({ y }) => y);
  await page.mouse.move(tip.x, tip.y + 6);
  await studio.drag({ x: tip.x, y: tip.y + 8 }, { x: tip.x, y: tip.y - 40 });
  await expect
    .poll(() => (studio.unsaved().nodes.transform?.translate as number[])?.map(Math.sign))
    .toEqual([0, 1, 0]);
});

test("a warning leads to its frame, and long work can be stopped", async ({ studio, page }) => {
  await studio.open(
    {
      ...sheet,
      box: { type: "box", center: { formula: ["t < 0.09 ? 2 : 50", 0, 0] } },
      table: { type: "collider", in: "box" },
      sim: { type: "simulate", in: ["cloth", "table"] },
    },
    { frames: 1_000_000 },
  );
  await studio.press("End");
  await expect(page.getByText(/Simulating up to frame 1000000: at \d\d/)).toBeVisible();
  await studio.button("Stop").click();
  await expect(studio.button("Stop")).toBeHidden();
  await expect(page.locator("polyline.kinetic")).toHaveAttribute("points", /,.* .*,/);
  await studio.status.getByRole("button", { name: /taken for a cut/ }).click();
  await expect(studio.field("Frame")).toHaveValue("6");
  await studio.press("ArrowRight", "ArrowRight", "ArrowLeft");
  await expect(studio.field("Frame")).toHaveValue("7");
  await studio.press("r");
  await expect(studio.field("Frame")).toHaveValue("0");
});

test("nothing shows through a cloth that lies close over it", async ({ studio }) => {
  const rippled = { type: "expression", in: "sheet", y: "0.001 + 0.5 * abs(sin(10 * pi * x))" };
  await studio.open({
    sheet: { type: "grid", points: 41 },
    rippled,
    cloth: { type: "cloth", in: "rippled" },
    board: { type: "grid", size: 0.8, points: 2 },
    lining: { type: "material", in: "board", color: "#00ff00" },
    view: { type: "camera", position: [0, 4, 0.01], target: [0, 0, 0] },
  });
  await studio.cloth();
  expect((await studio.pixels("green")).length).toBe(0);
});

test("the view follows a camera node that moves, until it is moved by hand", async ({ studio }) => {
  const path = (y: number, z: number) => ({ formula: ["20 * t", y, z] });
  await studio.open({
    sheet: { ...sheet.sheet, center: path(0, 0) },
    cloth: sheet.cloth,
    view: { type: "camera", position: path(2, 3), target: path(0, 0) },
  });
  const start = middleOf(await studio.cloth());
  await studio.expectChange("the selection", () => studio.select("cloth"));
  await studio.enter("Frame", "60");
  await expect(studio.page.locator(".kept")).toHaveCount(2);
  expect(middleOf(await studio.cloth()).x).toBeCloseTo(start.x, -1);
  await studio.expectChange("an orbit", () => studio.drag(start, { x: start.x + 20, y: start.y }));
  await studio.press("Home");
  await expect.poll(async () => (await studio.pixels("cloth")).length).toBe(0);
});
