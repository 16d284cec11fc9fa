/** What the parts of the page share, and the loop that keeps the compilation up with the state. */

import { describeError, ServiceError } from "./api/client";
import { Compilation } from "./api/compilation";
import type { Remark, Span } from "./api/types";
import { Signal } from "./signal";
import { unitOf, type State } from "./state/state";
import { Thread } from "./thread";

const TYPING_PAUSE_MS = 90;
const RETRY_MS = 2000;

export type Status =
  | { kind: "busy" }
  | { kind: "done"; compilation: Compilation; milliseconds: number }
  | { kind: ServiceError["kind"]; message: string };

export class App {
  readonly state: Signal<State>;
  readonly status = new Signal<Status>({ kind: "busy" });
  readonly thread = new Thread();
  /** The spans that the open panes show code for. */
  readonly spans = new Signal<Span[]>([]);
  /** The remarks to show on the source's lines. */
  readonly remarks = new Signal<Remark[]>([]);
  private attempt = new AbortController();
  private timer = 0;

  constructor(state: State) {
    this.state = new Signal(state);
    this.compileAfter(0);
  }

  get compilation(): Compilation | undefined {
    const status = this.status.value;
    return status.kind === "done" ? status.compilation : undefined;
  }

  update(change: Partial<State>): void {
    this.apply(change, 0);
  }

  /** Like `update`, but waits for a pause in the typing before it compiles. */
  type(change: Partial<State>): void {
    this.apply(change, TYPING_PAUSE_MS);
  }

  /** Calls `watcher` now, and whenever the state or the status changes. */
  watch(watcher: () => void, until?: AbortSignal): void {
    this.state.watch(watcher, until);
    this.status.watch(watcher, until);
  }

  /** Turns the page to a function, if it is one that has code. */
  showFunction(name: string | undefined): void {
    const known = this.compilation?.functions.some((node) => node.name === name);
    if (known && name !== this.state.value.function) this.update({ function: name });
  }

  private apply(change: Partial<State>, delay: number): void {
    const before = this.state.value;
    const after = { ...before, ...change };
    const inputs = ["source", "headers", "level", "flags", "intel"] as const;
    if (inputs.some((input) => before[input] !== after[input])) {
      this.compileAfter(delay);
      this.thread.clear();
      this.status.set({ kind: "busy" });
    }
    this.state.set(after);
  }

  /** Abandons every request made for an earlier state, so that no stale answer can arrive. */
  private compileAfter(delay: number): void {
    this.attempt.abort();
    this.attempt = new AbortController();
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => void this.compile(this.attempt.signal), delay);
  }

  private async compile(signal: AbortSignal): Promise<void> {
    const started = performance.now();
    const status = await Compilation.start(unitOf(this.state.value), signal).then(
      (compilation): Status => {
        return { kind: "done", compilation, milliseconds: performance.now() - started };
      },
      (error: unknown): Status => {
        const kind = error instanceof ServiceError ? error.kind : "refused";
        return { kind, message: describeError(error) };
      },
    );
    if (signal.aborted) return;
    if (status.kind === "down") this.compileAfter(RETRY_MS);
    this.status.set(status);
  }
}
