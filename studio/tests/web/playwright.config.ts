// The tests of the static build, which `./check --web` makes first.
import tests from "../../playwright.config";

export default { ...tests, testDir: ".", testIgnore: [], outputDir: "../../test-results" };
