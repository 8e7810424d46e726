import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { request } from "node:http";

import { expect } from "@playwright/test";

import { program, sheet, test } from "./studio";

const upgrade = {
  Connection: "Upgrade",
  Upgrade: "websocket",
  "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
  "Sec-WebSocket-Version": "13",
};

function statusOf(address: string, headers = {}) {
  return new Promise((resolve, reject) => {
    const sent = request(address, { headers, agent: false }).on("error", reject).end();
    for (const event of ["response", "upgrade"]) {
      sent.on(event, (response) => {
        resolve(response.statusCode);
        response.socket.destroy();
      });
    }
  });
}

test("the page and its socket need the token, and a Host and an Origin of their own", async ({
  studio,
}) => {
  await studio.serve(["studio", "--no-browser"]);
  const { origin, search, port } = new URL(studio.address);
  expect(studio.address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[0-9a-f]{32}$/);
  for (const [path, own, success] of [
    ["/", {}, 200],
    ["/socket", upgrade, 101],
  ] as const) {
    for (const headers of [{}, { Origin: origin }, { Host: `localhost:${port}` }])
      expect(await statusOf(origin + path + search, { ...own, ...headers })).toBe(success);
    for (const query of ["", "?token=", `?token=${"0".repeat(32)}`, search.slice(0, -1)])
      expect(await statusOf(origin + path + query, own)).toBe(403);
    for (const headers of [
      { Host: `elsewhere.invalid:${port}` },
      { Host: `localhost.invalid:${port}` },
      { Origin: "http://elsewhere.invalid" },
      { Origin: "http://127.0.0.1:1" },
      { Origin: "null" },
    ])
      expect(await statusOf(origin + path + search, { ...own, ...headers })).toBe(403);
  }
  const second = spawnSync(program, ["studio", "--no-browser", "--port", port], {
    encoding: "utf8",
    timeout: 60_000,
  });
  expect(second.stderr).toContain(`cannot listen on port ${port}`);
  expect(second.status).toBe(1);
});

test("the browser is given an address that works once, and Ctrl+C keeps the work", async ({
  studio,
  page,
}) => {
  mkdirSync(studio.path("bin"));
  writeFileSync(studio.path("bin/xdg-open"), '#!/bin/sh\necho "opened $1"\n', { mode: 0o755 });
  writeFileSync(studio.path("scene.json"), JSON.stringify({ nodes: sheet }));
  await studio.serve(["studio", "scene.json", "--set", "sheet.size=3"], {
    PATH: studio.path("bin"),
    DISPLAY: "none",
  });
  await expect.poll(() => studio.log).toMatch(/opened \S+\n/);
  const opened = /opened (\S+)/.exec(studio.log)?.[1] as string;
  expect(opened).not.toContain(new URL(studio.address).searchParams.get("token"));
  await page.goto(opened);
  await expect(page).toHaveTitle("scene* - Rumple");
  expect(await statusOf(opened)).toBe(403);
  studio.process?.kill("SIGINT");
  expect(await studio.ended()).toBe(130);
  expect(studio.unsaved().nodes.sheet?.size).toBe(3);
});
