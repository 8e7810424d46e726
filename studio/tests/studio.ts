// The real program in a folder of its own, and a browser that works its page as a user would.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { test as base, expect, type Locator, type Page } from "@playwright/test";

export const root = resolve(import.meta.dirname, "../..");
export const program = join(root, "build/rumple");

export type Point = { x: number; y: number };
type Nodes = Record<string, Record<string, unknown> | undefined>;

export const sheet = {
  sheet: { type: "grid", points: 9 },
  cloth: { type: "cloth", in: "sheet" },
  sim: { type: "simulate", in: "cloth" },
};

export class Studio {
  readonly folder = mkdtempSync(join(tmpdir(), "rumple-"));
  /** What it has printed. */
  log = "";
  address = "";
  /** One leaves the browser a core. */
  threads = ["--threads", "1"];
  process?: ChildProcess;

  constructor(readonly page: Page) {}

  async serve(words: string[], environment = {}) {
    this.log = "";
    const env = { ...process.env, XDG_STATE_HOME: this.path("state"), ...environment };
    this.process = spawn(program, words, { cwd: this.folder, env });
    let out = "";
    this.process.stdout?.on("data", (bytes) => (out += bytes));
    for (const stream of [this.process.stdout, this.process.stderr])
      stream?.on("data", (bytes) => (this.log += bytes));
    await expect.poll(() => out).toMatch(/^http:\S+\n/);
    this.address = out.split("\n")[0];
  }

  async start(...words: string[]) {
    await this.serve([...words, "--no-browser", ...this.threads]);
    await this.page.goto(this.address);
    await expect(this.page).toHaveTitle(/ - Rumple$/);
  }

  async open(nodes: Nodes, settings = {}) {
    writeFileSync(this.path("scene.json"), JSON.stringify({ ...settings, nodes }));
    await this.start("studio", "scene.json");
  }

  /** Its exit status. */
  async ended() {
    const own = this.process as ChildProcess;
    if (own.exitCode === null && own.signalCode === null) await once(own, "exit");
    return own.exitCode;
  }

  path(name: string) {
    return join(this.folder, name);
  }

  read(name: string) {
    return readFileSync(this.path(name), "utf8");
  }

  async expectFile(name: string) {
    await expect.poll(() => existsSync(this.path(name)), `${name} is written`).toBe(true);
  }

  run(...words: string[]) {
    execFileSync(program, ["run", ...words], { cwd: this.folder, stdio: "pipe" });
  }

  /** As the recovery file has it. */
  unsaved(): { nodes: Nodes; [key: string]: unknown } {
    try {
      const folder = "state/rumple/recovery";
      const name = readdirSync(this.path(folder)).find((one) => /^\d/.test(one));
      return JSON.parse(this.read(`${folder}/${name}`).replace(/^.*\n/, ""));
    } catch {
      return { nodes: {} };
    }
  }

  expectValue(node: string, parameter: string) {
    return expect.poll(() => this.unsaved().nodes[node]?.[parameter], `${node}.${parameter}`);
  }

  node(name: string) {
    return this.page.getByRole("group", { name, exact: true });
  }

  button(name: string | RegExp) {
    return this.page.getByRole("button", { name, exact: true });
  }

  field(name: string) {
    return this.page.getByLabel(name, { exact: true });
  }

  get status() {
    return this.page.getByRole("status");
  }

  get viewport() {
    return this.page.getByRole("region", { name: "Viewport" });
  }

  async press(...keys: string[]) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async select(name: string) {
    await this.node(name).locator("b").click();
    await expect(this.field("The node's name")).toHaveValue(name);
  }

  async enter(field: string, text: string) {
    await this.field(field).fill(text);
    await this.press("Enter");
  }

  async addNode(search: string, at: Point) {
    await this.page.mouse.move(at.x, at.y);
    await this.press("Tab");
    await this.page.keyboard.type(search);
    await this.press("Enter");
  }

  async hold(from: Point, to: Point, button: "left" | "middle" | "right" = "left") {
    await this.page.mouse.move(from.x, from.y);
    await this.page.mouse.down({ button });
    // The canvas counts a drag from where it has gone further than a click.
    await this.page.mouse.move(from.x + 2, from.y);
    await this.page.mouse.move(to.x, to.y, { steps: 3 });
  }

  async drag(from: Point, to: Point, button: "left" | "middle" | "right" = "left") {
    await this.hold(from, to, button);
    await this.page.mouse.up({ button });
  }

  async click({ x, y }: Point) {
    await this.page.mouse.click(x, y);
  }

  /** The viewport's pixels of a colour, as the screen shows them. */
  async pixels(color: "cloth" | "pin" | "red axis" | "green"): Promise<Point[]> {
    const clip = await boxOf(this.viewport);
    const picture = await this.page.screenshot({ clip });
    const found = await this.page.evaluate(
      async ([text, color]) => {
        const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
        const image = await createImageBitmap(new Blob([bytes]));
        const pen = new OffscreenCanvas(image.width, image.height).getContext("2d", {
          willReadFrequently: true,
        });
        pen?.drawImage(image, 0, 0);
        const data = pen?.getImageData(0, 0, image.width, image.height).data ?? [];
        const points = [];
        for (let k = 0; k < data.length; k += 4) {
          const [r, g, b] = [data[k], data[k + 1], data[k + 2]];
          const tests = {
            cloth: r > 2 * g && r > 2 * b && g > 20,
            pin: r > 220 && g > 150 && g < 185 && b > 50 && b < 100,
            "red axis": r > 240 && g < 20 && b < 20,
            green: g > 1.3 * r && g > 1.3 * b && g > 90,
          };
          if (tests[color]) points.push((k / 4) % image.width, Math.floor(k / 4 / image.width));
        }
        return points.join();
      },
      [picture.toString("base64"), color] as const,
    );
    const numbers = found ? found.split(",").map(Number) : [];
    return Array.from({ length: numbers.length / 2 }, (_, k) => ({
      x: clip.x + numbers[2 * k],
      y: clip.y + numbers[2 * k + 1],
    }));
  }

  /** The picture, once it is a full one that no longer changes. */
  async picture(): Promise<string> {
    let [last, now] = ["", ""];
    await expect
      .poll(async () => {
        await expect(this.viewport.locator("canvas")).toHaveAttribute("aria-busy", "false");
        [last, now] = [
          now,
          (await this.page.screenshot({ clip: await boxOf(this.viewport) })).toString("base64"),
        ];
        return last === now;
      })
      .toBe(true);
    return now;
  }

  async expectChange(what: string, act: () => Promise<unknown>) {
    const before = await this.picture();
    await act();
    await expect
      .poll(async () => (await this.picture()) !== before, `${what} changes the picture`)
      .toBe(true);
  }

  /** The cloth's pixels, once it stands still. */
  async cloth(): Promise<Point[]> {
    await expect.poll(async () => (await this.pixels("cloth")).length).toBeGreaterThan(500);
    await this.picture();
    return this.pixels("cloth");
  }
}

export async function boxOf(locator: Locator) {
  await expect(locator).toBeVisible();
  return (await locator.boundingBox()) as Point & { width: number; height: number };
}

/** `across` and `down` are shares of its size. */
export async function placeIn(locator: Locator, across = 0.5, down = 0.5): Promise<Point> {
  const { x, y, width, height } = await boxOf(locator);
  return { x: x + across * width, y: y + down * height };
}

export function least(points: Point[], by: (point: Point) => number): Point {
  return points.reduce(
    (best, point) => (by(point) < by(best) ? point : best),
    points[0] ?? { x: NaN, y: NaN },
  );
}

export function middleOf(points: Point[]): Point {
  const mean = (axis: keyof Point) =>
    points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  return { x: mean("x"), y: mean("y") };
}

export const test = base.extend<{ studio: Studio }>({
  studio: ({ page }, use) => watch(new Studio(page), use),
});

/** Every test also fails if the page has an error, or asks anything of another site. */
export async function watch<Own extends Studio>(studio: Own, use: (studio: Own) => Promise<void>) {
  const { page } = studio;
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(String(error.stack)));
  page.on("console", (line) => line.type() === "error" && faults.push(line.text()));
  page.on("request", (request) => {
    if (!/^(http:\/\/127\.0\.0\.1:|data:|blob:)/.test(request.url())) faults.push(request.url());
  });
  await use(studio);
  studio.process?.kill("SIGKILL");
  if (studio.process) await studio.ended();
  rmSync(studio.folder, { recursive: true });
  expect(faults).toEqual([]);
}
