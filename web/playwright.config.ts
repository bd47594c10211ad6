import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests",
  fullyParallel: true,
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  // Only reached when something is wrong, so they can be generous.
  timeout: 300_000,
  expect: { timeout: Number(process.env.PATIENCE_MILLIS ?? 60_000) },
  use: {
    locale: "en-US",
    viewport: { width: 1280, height: 800 },
    actionTimeout: Number(process.env.PATIENCE_MILLIS ?? 60_000),
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
      args: ["--disable-gpu", "--disable-quic"],
    },
  },
});
