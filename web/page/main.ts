/** Starts the page. */

import { describeError, ServiceError } from "./api/client";
import { App } from "./app";
import { notices, notify } from "./chrome/notice";
import { banner, strip } from "./chrome/strip";
import { toolbar } from "./chrome/toolbar";
import { WELCOME } from "./examples";
import { workspace } from "./panes/workspace";
import { linkedState, save, savedState } from "./state/saved";
import type { State } from "./state/state";

async function firstState(): Promise<State> {
  const linked = await linkedState().catch((error: unknown) => {
    const needsToken = error instanceof ServiceError && error.kind === "locked";
    if (!needsToken) notify(`The link did not open. ${describeError(error)}`, "error");
    return undefined;
  });
  return linked ?? savedState() ?? WELCOME;
}

function keepSaved(app: App): void {
  const opened = app.state.value;
  let warned = false;
  app.state.watch((state) => {
    if (state === opened || save(state) || warned) return;
    warned = true;
    notify("The browser has no room for this work, so a reload would lose it.", "error");
  });
}

const app = new App(await firstState());
keepSaved(app);
document.body.append(toolbar(app), strip(app), banner(app), workspace(app), notices);
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") app.thread.clear();
});
