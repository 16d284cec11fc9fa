import type { Locator } from "@playwright/test";
import { expect, test } from "./fixtures";

test("markup in the source stays text everywhere, under a strict policy", async ({
  page,
  explorer,
}) => {
  const markup = "<img src=x><b id=planted>";
  const source = `#warning ${markup}
void constructor(const char *), __proto__(void);
void f(int n) { if (n) constructor("${markup}"); __proto__(); __asm__ volatile ("# ${markup}"); }`;
  const panes = "tree callgraph gimple cfg ssa optimized rtl allocated passes compare asm".split(
    " ",
  );
  await explorer.open({ source, headers: [{ name: markup, text: "" }], panes });
  for (const title of ["Source", "Tree", "GIMPLE", "CFG", "Assembly"]) {
    await expect(explorer.pane(title)).toContainText(markup);
  }
  await expect(explorer.rows("Call graph", "__proto__()")).toBeAttached();
  await expect(page.locator("#planted, img[src=x], .message:visible")).toHaveCount(0);

  const policy = (await page.request.get("/")).headers()["content-security-policy"];
  expect(policy).toContain("default-src 'self'");
  expect(policy).not.toContain("unsafe");
});

test("the theme follows the system until it is switched", async ({ page, explorer }) => {
  const isDark = () =>
    page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)) < 128);
  await page.goto("/");
  expect(await isDark()).toBe(false);
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await isDark()).toBe(true);
  await explorer.press("Switch between light and dark");
  await page.reload();
  await explorer.settled();
  expect(await isDark()).toBe(false);
});

test("the keyboard alone opens a pane and follows a name", async ({ page, explorer }) => {
  await explorer.open({ source: "int f(int a) { int b = a * 3; return b ^ a; }", panes: [] });
  const tabTo = async (target: Locator) => {
    for (let presses = 0; presses < 60; presses++) {
      if (await target.evaluate((element) => element.matches(":focus"))) return;
      await page.keyboard.press("Escape");
      await page.keyboard.press("Tab");
    }
    await expect(target).toBeFocused();
  };
  await tabTo(page.getByRole("button", { name: "SSA", exact: true }));
  await page.keyboard.press("Enter");
  await tabTo(page.getByRole("listbox", { name: "SSA listing" }));
  await expect(explorer.editor).toHaveText(/^int f/);
  const rows = await explorer.rows("SSA").allInnerTexts();
  for (let row = 0; row <= rows.findIndex((text) => text.includes("* 3")); row++) {
    await page.keyboard.press("ArrowDown");
  }
  await expect(page.locator(".cm-thread").first()).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(explorer.pane("SSA").locator("[data-mark=use]")).toContainText("^");
});

test("at phone width the panes stack and nothing overflows", async ({ page, explorer }) => {
  await page.setViewportSize({ width: 375, height: 720 });
  await page.goto("/");
  await explorer.toggle("CFG");
  await explorer.toggle("Passes");
  await explorer.settled();
  await expect(explorer.pane("Passes")).toBeInViewport();
  for (const pane of await page.getByRole("region").all()) {
    expect((await pane.boundingBox())?.width).toBe(355);
  }
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
});

test("it says when the service is down, and recovers", async ({ page, explorer, spare }) => {
  await spare.start();
  await page.goto(spare.url);
  await explorer.settled();
  await spare.stop();
  await explorer.replaceSource("int written_while_down;");
  await expect(explorer.status).toHaveText("Service down");
  await expect(page.getByRole("alert")).toContainText("Trying again");
  await expect(explorer.rows("Assembly")).toHaveCount(0);

  await spare.start();
  await expect(explorer.rows("Assembly", "written_while_down:")).toBeVisible();
  await expect(page.getByRole("alert")).toBeHidden();
});

test("it asks for a token when the service wants one", async ({ page, explorer, spare }) => {
  await spare.start("--token", "a-token-for-this-test");
  await page.goto(spare.url);
  await expect(explorer.status).toHaveText("Token needed");
  await page.getByLabel("Token").fill("a-token-for-this-test");
  await explorer.press("Use token");
  await expect(explorer.status).toContainText("Compiled");
});
