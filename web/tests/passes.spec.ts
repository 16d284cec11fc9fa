import { expect, test } from "./fixtures";

const source = `static int twice(int x) { return x + x; }
int f(int a)
{
    return twice(a) ^ twice(21);
}
int g(int a) { return a; }`;

test("the stepper walks the passes and shows what each changed", async ({ page, explorer }) => {
  await explorer.open({ source, panes: ["passes"], pass: "ssa" });
  const pane = explorer.pane("Passes");
  const list = pane.getByRole("listbox", { name: "Passes", exact: true });
  const current = list.getByRole("option", { selected: true });
  await expect(current).toHaveText("ssa");
  await expect(pane.locator(".about")).toContainText(/^ssa \w+ \w+/);

  const names = await list.getByRole("option").allInnerTexts();
  await list.press("ArrowUp");
  await expect(current).toHaveText(names[names.indexOf("ssa") - 1]);

  await list.locator("[data-changed=false]").first().click();
  await expect(pane.locator("footer")).toContainText("No difference");
  await explorer.press("Changed only");
  await expect(list.locator("[data-changed=false]")).toHaveCount(0);

  await pane.getByRole("textbox").fill("inline");
  await expect(list.getByRole("option", { name: "ssa", exact: true })).toHaveCount(0);
  await list
    .getByRole("option", { name: /inline/ })
    .first()
    .click();
  await expect(pane.locator("[data-change=removed]", { hasText: "twice (" })).toHaveCount(2);
  await expect(pane.locator("[data-change=added]").first()).toBeVisible();
  await expect(page.locator(".cm-remark").first()).toContainText("twice");

  await page.getByRole("combobox", { name: "Function" }).selectOption("g");
  await expect(list.getByRole("option", { name: /inline/ })).toHaveCount(0);
  await expect(page.locator(".cm-remark")).toHaveCount(0);
});

test("every pass from cfg on has a graph", async ({ explorer }) => {
  const views = { passes: "Graph" };
  await explorer.open({ source, level: "-O0", panes: ["passes"], pass: "cfg", views });
  const pane = explorer.pane("Passes");
  const list = pane.getByRole("listbox", { name: "Passes", exact: true });
  const names = await list.getByRole("option").allInnerTexts();
  expect(names).toEqual(expect.arrayContaining(["ssa", "optimized", "expand", "ira", "final"]));
  for (const name of names.slice(names.indexOf("cfg"))) {
    await expect(pane.locator(".about strong")).toHaveText(name);
    await expect(pane.locator(".box", { hasText: "twice" }).first()).toBeVisible();
    await list.press("ArrowDown");
  }
});

test("two sets of flags compare as a diff", async ({ explorer }) => {
  await explorer.open({ source, panes: ["compare"] });
  const pane = explorer.pane("Compare");
  await expect(pane.locator(".row[data-change=removed]", { hasText: "call" })).toHaveCount(2);
  await expect(pane.locator(".row[data-change=added]", { hasText: "$42" })).toHaveCount(1);
  await pane.getByRole("combobox").selectOption("Optimised");
  await expect(pane.locator(".row[data-change=added]", { hasText: "^ 42" })).toHaveCount(1);
  await pane.getByRole("textbox").fill("-O2");
  await expect(pane.locator("footer")).toContainText("No difference");
});

test("every example compiles cleanly and fills its panes", async ({ page, explorer }) => {
  await page.goto("/");
  await explorer.settled();
  const items = page.locator(".dropdown + .menu button");
  const titles = await items.evaluateAll((all) => all.map((item) => item.firstChild?.textContent));
  expect(titles.length).toBeGreaterThan(5);
  for (const title of titles) {
    await explorer.openExample(title ?? "");
    await expect(explorer.status).toContainText("Compiled");
    await expect(page.locator(".problems li, .message:visible")).toHaveCount(0);
  }
});
