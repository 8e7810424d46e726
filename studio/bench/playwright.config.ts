import tests from "../playwright.config";

export default {
  ...tests,
  testDir: ".",
  outputDir: "../test-results",
  timeout: 1_800_000,
  expect: { timeout: 600_000 },
};
