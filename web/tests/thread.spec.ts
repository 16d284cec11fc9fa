import { expect, test } from "./fixtures";

const source = `static int cube(int x) { return x * x * x; }

int f(int a, int b)
{
    int mixed = a ^ b;
    return cube(mixed) - 77;
}`;

test.use({ viewport: { width: 2400, height: 860 } });

test("an expression lights up its code in every pane, in its colour", async ({ explorer }) => {
  const panes = ["tree", "gimple", "optimized", "rtl", "asm"];
  await explorer.open({ source, panes, views: { rtl: "Slim" } });
  await explorer.pointAt("a ^ b", 2);
  await expect(explorer.lit("Tree").first()).toContainText("bit_xor_expr");
  for (const title of ["GIMPLE", "Optimised", "RTL"]) {
    await expect(explorer.lit(title, "^")).toHaveCount(1);
  }
  await expect(explorer.lit("Assembly", "xorl")).toHaveCount(1);
  await expect(explorer.lit("Assembly", "imull")).toHaveCount(0);

  const colourOf = (element: Element) => getComputedStyle(element).boxShadow;
  const line = await explorer.editor.locator(".cm-line", { hasText: "a ^ b" }).evaluate(colourOf);
  expect(await explorer.rows("Assembly", "xorl").evaluate(colourOf)).toBe(line);
  expect(await explorer.rows("Assembly", "imull").first().evaluate(colourOf)).not.toBe(line);
});

test("the thread runs through inlining, both ways", async ({ page, explorer }) => {
  const marked = async (selector: string) =>
    (await page.locator(selector).allInnerTexts()).join("");
  await explorer.open({ source, panes: ["gimple", "optimized", "asm"] });
  await explorer.rows("Assembly", "imull").first().hover();
  await expect.poll(() => marked(".cm-thread")).toBe("x * x");
  expect(await marked(".cm-call")).toBe("cube(mixed)");
  await expect(explorer.lit("Optimised", "*")).toHaveCount(1);
  await expect(explorer.lit("GIMPLE", "cube (")).toHaveCount(1);

  await explorer.pointAt("cube(mixed)", 1);
  await expect(explorer.lit("Assembly", "imull")).toHaveCount(2);
});

test("relatives scroll into view, by keyboard and by pointer", async ({ page, explorer }) => {
  const stores = Array.from({ length: 150 }, (_, n) => `    *p = ${1000 + n};`);
  const source = `void f(volatile int *p)\n{\n${stores.join("\n")}\n}`;
  await explorer.open({ source, panes: ["gimple", "asm"] });
  await explorer.pane("Assembly").getByRole("listbox").press("End");
  await page.keyboard.press("ArrowUp");
  await expect(explorer.lit("GIMPLE", "1149")).toBeInViewport();
  await expect(page.locator(".cm-line", { hasText: "1149" })).toBeInViewport();

  await explorer
    .pane("GIMPLE")
    .getByRole("listbox")
    .evaluate((list) => list.scrollTo(0, 0));
  await explorer.rows("GIMPLE", "1002").hover();
  await expect(explorer.lit("Assembly", "$1002")).toBeInViewport();
  await expect(page.locator(".cm-line", { hasText: "1002" })).toBeInViewport();
});

test("a variable shows where it lives along the assembly", async ({ explorer }) => {
  await explorer.open({ source, panes: ["asm"] });
  await explorer.pointAt("int b", 4);
  const labelled = explorer.pane("Assembly").locator("[data-annotation]");
  await expect(labelled.first()).toHaveAttribute("data-annotation", "b: rsi");
  await explorer.pointAt("return cube");
  await expect(labelled).toHaveCount(0);
});
