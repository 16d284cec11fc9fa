import { compile, run } from "./client";
import type { Execution, Run } from "./run-types";
import { ServiceError } from "./transport";
import { isGimple } from "../state/state";
import { isFile } from "../thread";
import type { Answer, CallGraph, CallGraphNode, Dump, Unit, Wanted } from "./types";

/** Past either size, panes show one function at a time, so that dumps stay small. */
const WHOLE_UNIT = { functions: 24, characters: 20_000 };

/** One unit and what the service has said of it. Further outputs are fetched when first needed. */
export class Compilation {
  readonly graph: CallGraph;
  /** The functions with a body, in source order. */
  readonly functions: CallGraphNode[];
  private readonly answers = new Map<string, Promise<Answer>>();

  static async start(given: Unit, signal: AbortSignal): Promise<Compilation> {
    const unit = withClock(given);
    const answer = await compile(unit, { outputs: ["asm"], dumps: ["callgraph"] }, signal);
    return new Compilation(unit, answer, signal);
  }

  private constructor(
    readonly unit: Unit,
    readonly answer: Answer,
    private readonly signal: AbortSignal,
  ) {
    const graph = answer.dumps?.callgraph;
    this.graph = graph?.ir === "callgraph" ? graph : { nodes: [], edges: [], references: [] };
    this.functions = this.graph.nodes
      .filter((node) => node.kind === "function" && node.defined)
      .sort((a, b) => (a.span?.line ?? 0) - (b.span?.line ?? 0));
  }

  get isSmall(): boolean {
    return (
      this.functions.length <= WHOLE_UNIT.functions &&
      this.unit.source.length <= WHOLE_UNIT.characters
    );
  }

  functionNamed(name: string): CallGraphNode | undefined {
    return this.functions.find((node) => node.name === name);
  }

  /** The function to show: the one asked for if it exists, or else the first public one. */
  chooseFunction(wanted: string): string {
    const named = this.functionNamed(wanted);
    const entries = this.functions.filter((node) => node.needed);
    const first = entries.find((node) => node.public) ?? entries[0] ?? this.functions[0];
    return (named ?? first)?.name ?? "";
  }

  /** The last function whose definition starts at or before a line. */
  functionAt(file: string, line: number): CallGraphNode | undefined {
    return this.functions.findLast(({ span }) => span && isFile(span, file) && span.line <= line);
  }

  /** Where a function's code is after inlining: in itself, or else in the nearest caller that took it in. */
  hostOf(name: string): string {
    const emitted = new Set(this.functions.filter((node) => node.emitted).map((node) => node.name));
    const inlined = this.graph.edges.filter((edge) => edge.inline_failed === null);
    const calls = Map.groupBy(inlined, (edge) => edge.callee);
    const reached = new Set([name]);
    for (const callee of reached) {
      if (emitted.has(callee)) return callee;
      for (const { caller } of calls.get(callee) ?? []) reached.add(caller);
    }
    return name;
  }

  ask(wanted: Wanted, options = this.unit.options): Promise<Answer> {
    const unit = { ...this.unit, options };
    return this.once([wanted, options], () => compile(unit, wanted, this.signal));
  }

  /** The program is run once for each `round`. */
  async run(execution: Execution, round: number): Promise<Run> {
    const answer = await this.once([execution, round], () =>
      run(this.unit, execution, this.signal),
    );
    if (answer.run) return answer.run;
    // This unit has compiled, so the error is in one that is linked with it.
    const error = answer.diagnostics.find(({ severity }) => severity === "error");
    const place = error?.span ? `${error.span.file}:${error.span.line}: ` : "";
    throw new ServiceError(place + (error?.message ?? "The program was not run."));
  }

  private once(question: unknown[], request: () => Promise<Answer>): Promise<Answer> {
    const key = JSON.stringify(question);
    let answer = this.answers.get(key);
    if (!answer) {
      answer = request();
      answer.catch(() => this.answers.delete(key));
      this.answers.set(key, answer);
    }
    return answer;
  }

  /** The pass, unless the source is GIMPLE that is past it: then `gimple`, which is that source. */
  async standIn(pass: string): Promise<string> {
    if (!isGimple(this.unit.name) || !["cfg", "ssa"].includes(pass)) return pass;
    const { passes = [] } = await this.ask({ outputs: ["passes", "remarks"] });
    return passes.some(({ name }) => name === pass) ? pass : "gimple";
  }

  /** A pass's dump: of the whole unit if that is small, and otherwise of one function. */
  async dump(pass: string, name: string, options?: string): Promise<Dump> {
    const functions = this.isSmall ? undefined : [name];
    const answer = await this.ask({ outputs: [], dumps: [pass], functions }, options);
    const dump = answer.dumps?.[pass];
    if (dump) return dump;
    throw new ServiceError(firstError(answer) ?? `The pass ${pass} did not run.`);
  }
}

/** Stops the clock for a unit that reads it, so that every pane and download is of one program. */
function withClock(unit: Unit): Unit {
  const texts = [unit.source, unit.options, ...Object.values(unit.files)];
  const readsClock = texts.some((text) => /__(?:DATE|TIME|TIMESTAMP)__/.test(text));
  return readsClock ? { ...unit, clock: Math.floor(Date.now() / 1000) } : unit;
}

export function firstError(answer: Answer): string | undefined {
  return answer.diagnostics.find(({ severity }) => severity === "error")?.message;
}
