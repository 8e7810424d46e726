import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { defineConfig } from "@playwright/test";

const chromium = (process.env.PATH ?? "")
  .split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);

export default defineConfig({
  testDir: "tests",
  testIgnore: "**/web/**",
  workers: 1,
  reporter: "list",
  // Only a test that fails waits this long.
  timeout: 300_000,
  expect: { timeout: 60_000 },
  use: {
    viewport: { width: 1280, height: 720 },
    actionTimeout: 60_000,
    screenshot: "only-on-failure",
    launchOptions: { executablePath: chromium, args: ["--enable-unsafe-swiftshader"] },
  },
});
