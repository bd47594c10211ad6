import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./stage";
import { furnish } from "./story";

// Between them, each language is seen in each theme and at each width.
const LOOKS = {
  "en-light": { locale: "en-US", colorScheme: "light" },
  "zh-dark": { locale: "zh-CN", colorScheme: "dark" },
  "en-dark-phone": {
    locale: "en-US",
    colorScheme: "dark",
    viewport: { width: 375, height: 740 },
    isMobile: true,
    hasTouch: true,
  },
  "zh-light-phone": {
    locale: "zh-CN",
    colorScheme: "light",
    viewport: { width: 375, height: 740 },
    isMobile: true,
    hasTouch: true,
  },
};

for (const [look, options] of Object.entries(LOOKS)) {
  test.describe(look, () => {
    test.use({ ...options, reducedMotion: "reduce" });

    test("every page is accessible, and fits its screen", async ({ stage, page }) => {
      const inspect = async (name: string, ready = "h1") => {
        await page.locator(ready).first().waitFor({ state: "attached" });
        await page.waitForLoadState("networkidle");
        await expect(page.locator("[aria-busy]")).toHaveCount(0);
        await page.screenshot({ path: `test-results/pages/${name}-${look}.png` });

        const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
        expect
          .soft(
            violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 160)}`)),
            name,
          )
          .toEqual([]);
        const boxes = page.locator("html, main, .page-scroll, .page-head, .dock, .dialog, .scroller > section");
        const tooWide = await boxes.evaluateAll((all) =>
          all.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className || box.tagName),
        );
        expect.soft(tooWide, name).toEqual([]);
      };

      const empty = await stage.machine("empty");
      await empty.open(page);
      await inspect("first-run", "[type=radio]");
      await empty.open(page, "/secretary");
      await inspect("enabling", "[type=radio]");

      const { desk, pages } = await furnish(stage);
      for (const [name, path] of Object.entries(pages)) {
        await desk.open(page, path);
        await inspect(name);
      }

      await desk.open(page, pages.session);
      await page.locator(".composer textarea").fill("/");
      await inspect("commands", "[role=listbox]");
      await page.locator("[role=option]", { hasText: "/config" }).first().click();
      await inspect("dialog", ".dialog option[value=high]");
      await page.keyboard.press("Escape");
      await expect(page.locator(".dialog")).toHaveCount(0);
      await page.keyboard.press("Control+k");
      await inspect("palette", "[role=option]");
    });
  });
}
