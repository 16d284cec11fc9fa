import { expect, test } from "./fixtures";

test("the first view is an example and its assembly, in 300 KB", async ({ page, explorer }) => {
  await page.goto("/");
  await explorer.settled();
  await expect(explorer.editor).toContainText("sum_of_squares");
  await expect(explorer.rows("Assembly", /^sum_of_squares:/)).toBeVisible();
  await expect(explorer.rows("Assembly", "imull").first()).toBeVisible();

  const loaded = await page.evaluate(async () => {
    await document.fonts.ready;
    const entries = ["navigation", "resource"].flatMap((type) =>
      performance.getEntriesByType(type),
    );
    return entries.map((entry) => entry.toJSON());
  });
  expect(loaded.filter(({ name }) => !name.startsWith(page.url()))).toEqual([]);
  const bytes = loaded.reduce((sum, { transferSize }) => sum + transferSize, 0);
  expect(bytes).toBeGreaterThan(50_000);
  expect(bytes).toBeLessThan(300_000);
});

test("it compiles once, within 150 ms of the last key", async ({ page, explorer }) => {
  await page.clock.install();
  await explorer.open({ source: "int f(void) { return 7; }" });
  await page.clock.pauseAt(Date.now() + 60_000);
  const sources: string[] = [];
  page.on("request", (request) => {
    if (request.method() === "POST") sources.push(request.postDataJSON().source);
  });

  await explorer.editor.press("ControlOrMeta+End");
  await page.keyboard.type(" int answer = 42;");
  await page.clock.runFor(150);
  await expect(explorer.rows("Assembly", "answer:")).toBeVisible();
  expect(sources).toEqual(["int f(void) { return 7; } int answer = 42;"]);
});

test("a slow answer to an earlier edit never shows", async ({ page, explorer }) => {
  await explorer.open({ source: "int first;" });
  const slow = new Promise<() => Promise<void>>((arrived) => {
    page.route("/v1/compile", async (route) => {
      if (!route.request().postData()?.includes("second")) return route.continue();
      const response = await route.fetch();
      arrived(() => route.fulfill({ response }));
    });
  });
  await explorer.replaceSource("int second;");
  const release = await slow;
  await expect(explorer.status).toHaveText("Compiling…");
  await expect(explorer.pane("Assembly")).toHaveAttribute("aria-busy", "true");

  await explorer.replaceSource("int third;");
  await expect(explorer.rows("Assembly", "third:")).toBeVisible();
  await release();
  await explorer.press("Directives");
  await expect(explorer.rows("Assembly", "third:")).toBeVisible();
  await expect(explorer.pane("Assembly")).not.toContainText("second");
});

test("level, flags, syntax and bytes change the assembly @main", async ({ page, explorer }) => {
  await explorer.open({ source: "int f(void) { int n = N; return n; }" });
  const assembly = explorer.pane("Assembly");
  await page.getByRole("textbox", { name: "Flags" }).fill("-DN=42");
  await expect(assembly).toContainText(/movl +\$42, %eax/);
  await explorer.press("Bytes");
  await expect(explorer.rows("Assembly", "$42")).toContainText("b8 2a 00 00 00");
  await explorer.press("Intel");
  await expect(assembly).toContainText(/mov +eax, 42/);
  await explorer.press("-O0");
  await expect(assembly).toContainText(/push +rbp/);
  await expect(assembly).not.toContainText(".globl");
  await explorer.press("Directives");
  await expect(assembly).toContainText(".globl");

  await page.getByRole("textbox", { name: "Flags" }).fill("--no-such-flag");
  await expect(explorer.status).toHaveText("Not compiled");
  await expect(assembly).toContainText("--no-such-flag");
});

test("a header file can be added, included and removed", async ({ page, explorer }) => {
  await explorer.open({ source: '#include "limit.h"\nint f(void) { return LIMIT; }' });
  await expect(explorer.status).toHaveText("1 error");
  await explorer.press("Add a header file");
  await page.keyboard.type("limit.h\n#define LIMIT 99");
  await expect(explorer.pane("Assembly")).toContainText("$99");

  await explorer.press("Remove limit.h");
  await expect(explorer.editor).toContainText("return LIMIT");
  await expect(explorer.status).toHaveText("1 error");
  await explorer.press("Undo");
  await expect(explorer.rows("Assembly", "$99")).toBeVisible();
});

test("an error is underlined at its place, and the old code goes", async ({ page, explorer }) => {
  await explorer.open({ source: "int f(void) { return 1; }" });
  await explorer.replaceSource("int f(void)\n{ /* déjà vu 😀 */ return missing; }");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("missing");
  await expect(explorer.rows("Assembly")).toHaveCount(0);
  await expect(explorer.pane("Assembly")).toContainText("does not compile");

  await page.getByRole("list", { name: "Diagnostics" }).getByRole("button").first().click();
  await page.keyboard.type("0; int ");
  await expect(explorer.editor).toContainText("return 0; int missing;");
  await expect(explorer.status).toContainText("Compiled");
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
});

test("a fix is applied from the list or from the underline, and can be undone", async ({
  page,
  explorer,
}) => {
  const list = page.getByRole("list", { name: "Diagnostics" });
  await explorer.open({ source: "int f(int a)\n{ /* é😀 */ return a & 4 == 0; }", flags: "-Wall" });
  await list.getByRole("button", { name: "Fix: add parentheses" }).click();
  await expect(explorer.editor).toContainText("return a & (4 == 0); }");
  await expect(list).toBeHidden();

  await page.keyboard.press("ControlOrMeta+z");
  await expect(explorer.editor).toContainText("return a & 4 == 0; }");
  await page.locator(".cm-lintRange-warning").hover();
  await page.locator(".cm-diagnosticAction").click();
  await expect(explorer.editor).toContainText("return a & (4 == 0); }");
});

test("a file of 5,000 lines is drawn and dumped only in part", async ({ page, explorer }) => {
  const functions = Array.from(
    { length: 1000 },
    (_, n) => `int f${n}(int a, int b)\n{\n    if (a > b) return a ^ ${n + 3};\n    return b;\n}`,
  );
  const dumped = new Set<string>();
  page.on("request", (request) => {
    const body = request.postDataJSON();
    if (body?.dumps?.includes("ssa")) dumped.add(String(body.functions));
  });
  await explorer.open({ source: functions.join("\n"), panes: ["callgraph", "ssa", "asm"] });
  await explorer.editor.press("ControlOrMeta+End");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("ArrowUp");
  await expect(explorer.rows("SSA", "f999 (")).toBeVisible();
  await expect(explorer.rows("Assembly", "$1002")).toBeInViewport();
  await expect(explorer.rows("Call graph", "f999()")).toBeVisible();
  expect([...dumped]).toEqual(["f0", "f999"]);
  expect(await page.locator(".row, .cm-line").count()).toBeLessThan(600);
});

test("a header can be renamed, but not over another file", async ({ page, explorer }) => {
  const headers = [{ name: "a.h", text: "int from_header = 1;" }];
  await explorer.open({ source: '#include "b.h"', headers, file: "a.h" });
  await explorer.press("Rename a.h");
  await page.getByRole("textbox", { name: "New name" }).fill("main.c");
  await page.keyboard.press("Enter");
  await expect(page.getByText("There is a file named main.c already")).toBeVisible();
  await explorer.press("Rename a.h");
  await page.keyboard.type("b\n");
  await expect(explorer.rows("Assembly", "from_header:")).toBeVisible();
  await expect(explorer.editor).toBeFocused();
});

test("Tab after text goes to the next stop, and in the margin indents", async ({
  page,
  explorer,
}) => {
  await explorer.open({ source: "int x;" });
  await explorer.editor.press("End");
  await page.keyboard.press("Tab");
  await page.keyboard.type("// y");
  await page.keyboard.press("Home");
  await page.keyboard.press("Tab");
  expect(await explorer.editor.textContent()).toBe("    int x;  // y");
});

test("the diagnostics never cover the line being typed", async ({ page, explorer }) => {
  await explorer.open({ source: `${"int x;\n".repeat(80)}int last;` });
  await explorer.editor.press("ControlOrMeta+End");
  await page.keyboard.insertText(" int a = b, c = d, e = f;");
  await expect(explorer.status).toHaveText("3 errors");
  await expect(page.locator(".cm-line", { hasText: "last" })).toBeInViewport({ ratio: 0.9 });
});

test("the lit level and syntax are those in force", async ({ page, explorer }) => {
  await explorer.open({
    source: "int f(void) { return N; }",
    level: "-O3",
    flags: "-O0 -DN=1 -masm=intel",
  });
  for (const name of ["-O0", "Intel"])
    await expect(page.getByRole("button", { name, pressed: true })).toBeVisible();
  await explorer.press("-O2");
  await explorer.press("AT&T");
  await expect(page.getByRole("textbox", { name: "Flags" })).toHaveValue("-DN=1");
  await expect(explorer.rows("Assembly", "$1, %eax")).toBeVisible();
  await expect(explorer.rows("Assembly", "rbp")).toHaveCount(0);
});

test("flags complete, with their meaning, and an idle one is named @main", async ({
  page,
  explorer,
}) => {
  await explorer.open({ source: "int x;" });
  const field = page.getByRole("textbox", { name: "Flags" });
  await field.pressSequentially("-Wall -fwrap");
  await expect(page.getByRole("option", { name: /^-fwrapv/ }).first()).toContainText("signed");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(field).toHaveValue("-Wall -fwrapv ");
  await page.keyboard.type("-march=hasw");
  await page.getByRole("option", { name: "-march=haswell" }).click();
  await page.keyboard.type("-lm");
  await expect(page.getByText("No effect: -lm")).toBeVisible();
});

test("Vim's keys load only when asked for, and are remembered", async ({ page, explorer }) => {
  await explorer.open({ source: "int first;\nint second;" });
  await explorer.press("Vim");
  await page.reload();
  await expect(page.getByRole("button", { name: "Vim", pressed: true })).toBeVisible();
  await explorer.editor.focus();
  await page.keyboard.type("ddA int third;");
  await expect(explorer.editor).toHaveText("int second; int third;");
  await page.keyboard.press("Escape");
  await page.keyboard.type("/second\ncwother");
  await expect(explorer.rows("Assembly", "other:")).toBeVisible();
});
