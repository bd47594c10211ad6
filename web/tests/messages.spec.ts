import { globSync, readFileSync } from "node:fs";
import { FluentResource } from "@fluent/bundle";
import { expect, test } from "@playwright/test";

/** For each message and attribute, the variables that it has. */
function catalogue(language: string, file: string) {
  const { body } = new FluentResource(readFileSync(`../locales/${language}/${file}.ftl`, "utf8"));
  const variables = (pattern) =>
    [...new Set([...JSON.stringify(pattern).matchAll(/"var","name":"(\w+)"/g)].map(([, name]) => name))].sort();
  const entries = body.flatMap(({ id, value, attributes }) => [
    [id, value],
    ...Object.entries(attributes).map(([name, pattern]) => [`${id}.${name}`, pattern]),
  ]);
  return Object.fromEntries(
    entries.filter(([, pattern]) => pattern).map(([key, pattern]) => [key, variables(pattern)]),
  );
}

test("every message that the page uses is in both languages, and it uses every one", () => {
  const [own, shared] = [catalogue("en", "web"), catalogue("en", "terms")];
  expect(catalogue("zh-CN", "web")).toEqual(own);
  expect(Object.keys(own).filter((key) => key in shared)).toEqual([]);

  const source = globSync("src/**/*.{ts,tsx}")
    .map((path) => readFileSync(path, "utf8"))
    .join("");
  const named = (call: string) =>
    [...source.matchAll(new RegExp(`\\b${call}\\(\\s*"([^"]+)"`, "g"))].map(([, key]) => key);
  expect(named("t").filter((key) => !(key in own || key in shared))).toEqual([]);
  expect(named("label").filter((name) => !(`page-label.${name}` in own || `label.${name}` in shared))).toEqual([]);
  expect(Object.keys(own).filter((key) => !key.includes(".") && !named("t").includes(key))).toEqual([]);
});
