import tests from "../../web/playwright.config";

export default { ...tests, testDir: ".", outputDir: "../../web/test-results", workers: 1 };
