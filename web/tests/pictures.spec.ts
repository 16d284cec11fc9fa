import { expect, test } from "./fixtures";

const source = `int g(int);
int f(int n)
{
    int total = 0;
    while (n > 0) {
        switch (g(n)) {
        case 1: case 2: total += 3; break;
        case 7: total = g(total); break;
        }
        n--;
    }
    return total;
}`;

test("the CFG has its kinds of edge, its loops and its dominators", async ({ explorer }) => {
  await explorer.open({ source, panes: ["cfg", "rtl"], views: { rtl: "Graph" } });
  const cfg = explorer.pane("CFG");
  await expect(cfg.locator(".arrow[data-kind=true]")).toHaveCount(1);
  await expect(cfg.locator(".arrow[data-kind=false]")).toHaveCount(1);
  await expect(cfg.locator(".arrow[data-back]")).toHaveCount(1);
  await expect(cfg.locator(".arrow[data-kind=switch]")).toContainText(["default", "1", "7"]);
  await expect(cfg.locator(".group")).toHaveText("loop");
  await expect(explorer.pane("RTL").locator(".arrow[data-back]").first()).toBeAttached();
  await expect(explorer.rows("RTL", "call").first()).toBeVisible();

  const blocks = await cfg.locator(".box").count();
  await explorer.press("Dominators", cfg);
  await expect(cfg.locator(".arrow[data-kind=dominates]")).toHaveCount(blocks - 1);
});

test("a graph pans and zooms", async ({ page, explorer }) => {
  await explorer.open({ source, panes: ["cfg"] });
  const entry = explorer.pane("CFG").locator(".box").first();
  const where = async () => (await entry.boundingBox()) ?? { x: NaN, y: NaN, width: NaN };
  const start = await where();
  await page.mouse.move(start.x - 60, start.y + 5);
  await page.mouse.down();
  await page.mouse.move(start.x - 20, start.y + 35);
  await page.mouse.up();
  expect((await where()).x).toBeCloseTo(start.x + 40, 0);

  await explorer.press("Zoom in");
  expect((await where()).width).toBeCloseTo(start.width * 1.25, 0);
  await page.getByRole("group", { name: "CFG graph" }).press("-");
  expect((await where()).width).toBeCloseTo(start.width, 0);
});

test("the call graph greys dead symbols and gives each call's fate", async ({ page, explorer }) => {
  await page.goto("/");
  await explorer.openExample("The call graph");
  const graph = explorer.pane("Call graph");
  await expect(graph.locator(".box[data-kind=dead]")).toContainText("unused()");
  await expect(graph.locator(".box", { hasText: "twice()" })).toContainText("inlined away");
  await expect(graph.locator(".box", { hasText: "on_event()" })).toContainText("address taken");
  for (const label of ["inlined", "no body", "recursive"]) {
    await expect(graph.locator(".arrow text", { hasText: label }).first()).toBeVisible();
  }
});

test("a PHI argument shows its edge, and a name its def and uses", async ({ page, explorer }) => {
  await page.goto("/");
  await explorer.openExample("What a PHI is");
  const ssa = explorer.pane("SSA");
  await ssa.locator(".argument").first().hover();
  await expect(ssa.locator(".arrow[data-mark]")).toHaveCount(1);
  await expect(ssa.locator("footer")).toContainText(
    /When control comes from bb \d+, result_\d+ is/,
  );

  await explorer.press("Text", ssa);
  await ssa.locator(".listing .argument").first().click();
  await expect(ssa.locator(".listing [data-mark=def]")).toContainText(/result_\d+ =.* - /);
  await expect(ssa.locator(".listing [data-mark=use]")).toContainText("PHI");
  await expect(ssa.locator("footer")).toContainText("one version of result");
});

test("live ranges lie in registers and slots, and never overlap", async ({ page, explorer }) => {
  await page.goto("/");
  await explorer.openExample("Parameters and frames");
  const pane = explorer.pane("Allocated");
  await expect(pane.locator(".lane-names span", { hasText: /^rbx$/ })).toBeVisible();
  await expect(pane.locator(".bar[data-kind=stack]").first()).toBeVisible();

  const bars = await pane
    .locator(".bar[data-kind=register]")
    .evaluateAll((bars) => bars.map((bar) => bar.getBoundingClientRect().toJSON()));
  const overlaps = bars.filter((a) =>
    bars.some((b) => a !== b && a.left === b.left && a.top < b.bottom && b.top < a.bottom),
  );
  expect(overlaps).toEqual([]);

  await pane
    .locator(".bar", { hasText: /^first$/ })
    .first()
    .hover();
  await expect(pane.locator("footer")).toContainText("holds first and lives in");
  await expect(explorer.lit("Allocated").first()).toBeVisible();
});
