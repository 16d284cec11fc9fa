/** Taking things off the page: files, a short link, and the request as a command. */

import { createLink, curlCommand, describeError, product } from "../api/client";
import type { App } from "../app";
import { h } from "../dom";
import { unitOf, type State } from "../state/state";
import { button, icon, menu, popover, textField, type MenuItem } from "./controls";
import { notify, notifyError } from "./notice";

async function download(app: App, path: string, name: string): Promise<void> {
  const href = URL.createObjectURL(await product(unitOf(app.state.value), path));
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export function productDownloads(app: App): MenuItem[] {
  return [
    { label: "Assembly", path: "asm", name: "main.s" },
    { label: "Object file", path: "object", name: "main.o" },
  ].map(({ label, path, name }) => ({
    label,
    detail: name,
    action: () => download(app, path, name).catch(notifyError),
  }));
}

export function dumpDownloads(app: App, pass: () => string): MenuItem[] {
  return [
    { label: "Dump as text", format: "text", extension: "txt" },
    { label: "Dump as JSON", format: "json", extension: "json" },
    { label: "Graph for Graphviz", format: "dot", extension: "dot" },
  ].map(({ label, format, extension }) => ({
    label,
    action: () => {
      const path = `passes/${encodeURIComponent(pass())}?format=${format}`;
      return download(app, path, `main.${pass()}.${extension}`).catch(notifyError);
    },
  }));
}

/** Browsers offer the clipboard only over HTTPS or on localhost. */
async function copy(text: string, what: string): Promise<void> {
  if (!isSecureContext)
    throw new Error("Copying needs HTTPS. Select the text and copy it by hand.");
  await navigator.clipboard.writeText(text);
  notify(`${what} copied.`);
}

/** A button whose panel shows a text that `make` produces, ready to copy. */
function copyPanel(
  opener: HTMLButtonElement,
  field: HTMLInputElement | HTMLTextAreaElement,
  hint: string,
  make: () => Promise<string> | string,
): HTMLElement {
  field.readOnly = true;
  const message = h("p");
  const copier = button(() => copy(field.value, field.ariaLabel ?? "").catch(notifyError), "Copy");
  const panel = popover(opener, message, h("div", { class: "copyable" }, field, copier));
  const fill = async (): Promise<void> => {
    [field.value, message.textContent, copier.disabled] = ["", hint, true];
    field.value = await make();
    copier.disabled = false;
    field.focus();
    field.setSelectionRange(0, field.value.length, "backward");
  };
  panel.addEventListener("toggle", ({ newState }) => {
    if (newState !== "open") return;
    fill().catch((error: unknown) => (message.textContent = describeError(error)));
  });
  return h("div", { class: "anchor" }, opener, panel);
}

async function shortLink(state: State): Promise<string> {
  // The service reads `source` and `options` to show the link to Compiler Explorer's clients.
  return (await createLink({ ...state, options: unitOf(state).options })).href;
}

export function exportControls(app: App, openPasses: () => string[]): HTMLElement[] {
  const opener = (className: string, ...content: (Node | string)[]): HTMLButtonElement =>
    h("button", { type: "button", class: className }, ...content);
  const curl = copyPanel(
    opener("quiet", "curl"),
    h("textarea", { "aria-label": "Command", rows: 8, wrap: "off" }),
    "The same request from a shell, with the dumps of the open panes.",
    () => curlCommand(unitOf(app.state.value), { outputs: ["asm"], dumps: openPasses() }),
  );
  const share = copyPanel(
    opener("primary", icon("link"), "Share"),
    textField("Link"),
    "This link restores the source, the flags and the panes.",
    () => shortLink(app.state.value),
  );
  return [menu(opener("quiet", "Download"), productDownloads(app)), curl, share];
}
