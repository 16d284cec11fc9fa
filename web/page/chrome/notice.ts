/** Short messages about something that the user just did. */

import { describeError } from "../api/client";
import { h } from "../dom";

const SHOWN_MS = { done: 2500, error: 8000, undoable: 6000 };

export const notices = h("div", { class: "notices", "aria-live": "polite" });

export function notify(text: string, kind: keyof typeof SHOWN_MS = "done", action?: Node): void {
  const notice = h("p", { "data-kind": kind }, text, action);
  notices.replaceChildren(notice);
  setTimeout(() => {
    notice.remove();
  }, SHOWN_MS[kind]);
}

export function notifyError(error: unknown): void {
  notify(describeError(error), "error");
}
