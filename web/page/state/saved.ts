/** Where the state comes from when the page opens, and how it survives a reload. */

import { readLink } from "../api/client";
import { fromCompilerExplorer, restore, type State } from "./state";

const KEY = "gimlet.state";

/** The state that the address names, if it names one. */
export async function linkedState(): Promise<State | undefined> {
  const id = /^\/z\/([\w-]+)$/.exec(location.pathname)?.[1];
  if (id === undefined) return undefined;
  const { kind, state } = await readLink(id);
  return kind === "compiler-explorer" ? fromCompilerExplorer(state) : restore(state);
}

/** This tab's work if it has any, and otherwise the latest of any tab. */
export function savedState(): State | undefined {
  try {
    const text = sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);
    return text === null ? undefined : restore(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** Returns whether the browser let the state be kept. */
export function save(state: State): boolean {
  // The state is no longer the link's, and a reload must not bring the link's back.
  if (location.pathname !== "/") history.replaceState(null, "", "/");
  try {
    const text = JSON.stringify(state);
    sessionStorage.setItem(KEY, text);
    localStorage.setItem(KEY, text);
    return true;
  } catch {
    return false;
  }
}
