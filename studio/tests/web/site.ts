// The static build, on the plainest of hosts: under a path, with no headers and no type for .wasm.
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, dirname, extname, join } from "node:path";

import { test as base, expect } from "@playwright/test";
import { unzipSync } from "fflate";

import { root, Studio, watch } from "../studio";

export const siteFolder = join(root, "build/site");
const types: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
};

export class Site extends Studio {
  /** It runs in the worker first, to take things away from the browser. */
  prelude = "";

  private readonly host = createServer((request, response) => {
    const name = basename(request.url?.replace(/\?.*/, "").replace(/\/$/, "/index.html") ?? "");
    response.setHeader("Content-Type", types[extname(name)] ?? "application/octet-stream");
    if (name === "worker.js") response.write(this.prelude);
    response.end(name === "favicon.ico" ? "" : readFileSync(join(siteFolder, name)));
  });

  async listen() {
    await once(this.host.listen(0, "127.0.0.1"), "listening");
    this.address = `http://127.0.0.1:${(this.host.address() as AddressInfo).port}/any/where/`;
  }

  close() {
    this.host.close().closeAllConnections();
  }

  async visit(rest = "") {
    await this.page.goto(this.address + rest);
    await expect(this.page).toHaveTitle(/ - Rumple$/);
  }

  /** From the start screen, as "From this computer" does. */
  async bring(...paths: string[]) {
    await this.button(/^Open a file/).click();
    await this.page.locator("input[type=file]").setInputFiles(paths);
    await expect(this.page.getByRole("dialog")).toHaveCount(0);
  }

  async openScene(nodes: object, settings = {}, rest = "") {
    writeFileSync(this.path("scene.json"), JSON.stringify({ ...settings, nodes }));
    await this.visit(rest);
    await this.bring(this.path("scene.json"));
  }

  async choose(item: string) {
    await this.button("File").click();
    await this.page.getByRole("menu").getByText(item).click();
  }

  /** Saves it in the folder `got`, unpacked if it is an archive, and returns its name. */
  async download(act: () => Promise<unknown>) {
    const coming = this.page.waitForEvent("download", { timeout: 0 });
    await act();
    const download = await coming;
    const name = download.suggestedFilename();
    const bytes = readFileSync(await download.path());
    const files = name.endsWith(".zip") ? unzipSync(bytes) : { [name]: bytes };
    for (const [own, contents] of Object.entries(files)) {
      mkdirSync(dirname(this.path(`got/${own}`)), { recursive: true });
      writeFileSync(this.path(`got/${own}`), contents);
    }
    return name;
  }

  export(format: RegExp) {
    return this.download(async () => {
      await this.button("Export").click();
      await this.button(format).click();
    });
  }

  /** Once an export has ended. */
  async messages() {
    await expect(this.status).toContainText("wrote");
    await this.button("All messages").click();
    return this.page.getByRole("dialog").innerText();
  }

  /** In m: how far apart the points of two OBJ files are, on average. */
  meanGap(first: string, second: string) {
    const [ours, theirs] = [first, second].map((name) =>
      [...this.read(name).matchAll(/^v (\S+) (\S+) (\S+)/gm)].map((line) => line.slice(1)),
    );
    expect([ours.length > 0, ours.length]).toEqual([true, theirs.length]);
    const gaps = ours.map((point, k) =>
      Math.hypot(...point.map((x, axis) => +x - +theirs[k][axis])),
    );
    return gaps.reduce((sum, gap) => sum + gap) / gaps.length;
  }
}

export const test = base.extend<{ site: Site }>({
  site: async ({ page }, use) => {
    const site = new Site(page);
    await site.listen();
    await watch(site, use).finally(() => site.close());
  },
});

export const swinging = {
  sheet: { type: "grid", points: 12 },
  cloth: { type: "cloth", in: "sheet", pin: { where: "x < -0.49" } },
  sim: { type: "simulate", in: "cloth" },
};
