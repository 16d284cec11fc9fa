import type { Compilation } from "../api/compilation";
import type { DebugFunction, DebugVariable } from "../api/types";
import { productDownloads } from "../chrome/export";
import { assemblyRows } from "../rows/assembly";
import type { Row } from "../rows/row";
import type { Focus } from "../thread";
import { message, type Annotations, type PaneKind } from "./kind";

export const ASSEMBLY: PaneKind = {
  id: "asm",
  title: "Assembly",
  hint: "The instructions in the object file. Point at a variable in the source to see where it lives.",
  views: [],
  open: (app, controls) => ({
    controls: [
      controls.choice(
        "Syntax",
        ["AT&T", "Intel"],
        (state) => (state.intel ? "Intel" : "AT&T"),
        (syntax) => ({ intel: syntax === "Intel" }),
      ),
      controls.flag("Bytes", "bytes"),
      controls.flag("Directives", "directives"),
    ],
    downloads: productDownloads(app),
    inputs: ({ state }) => [state.bytes, state.directives],
    load({ compilation, state }) {
      const rows = assemblyRows(compilation.answer.asm?.lines ?? [], state);
      return rows.length > 0 ? { kind: "rows", rows } : message("The unit has no code or data.");
    },
    annotate: locateVariable,
  }),
};

/** Labels each instruction with where the variable under the pointer is as it starts. */
async function locateVariable(
  { word }: Focus,
  compilation: Compilation,
): Promise<Annotations | undefined> {
  const around = word && compilation.functionAt(word.file, word.line);
  if (!word || !around?.span) return undefined;
  // Debug information never changes the code, so its offsets hold for the assembly on show.
  const dump = await compilation.dump("debug", around.name, `${compilation.unit.options} -g`);
  const copies = dump.ir === "debug" ? declarations(dump.functions, word, around.span.line) : [];
  if (copies.length === 0) return undefined;
  const annotator = ({ origin, offset }: Row): string | undefined => {
    if (offset === undefined) return undefined;
    const here = copies
      .filter(({ owner }) => owner === origin?.function)
      .flatMap(({ locations }) => locations)
      .find(({ start, end }) => start <= offset && offset < end);
    return here && `${word.text}: ${here.text}`;
  };
  const note = copies.some(({ locations }) => locations.length > 0)
    ? `The labels say where a debugger finds ${word.text} as each instruction starts.`
    : `${word.text} is optimised out: it is nowhere at any instruction.`;
  return { note, annotator };
}

/** The nearest declaration of a word above its use: once for each function it was inlined into. */
function declarations(
  functions: DebugFunction[],
  word: NonNullable<Focus["word"]>,
  firstLine: number,
): (DebugVariable & { owner: string })[] {
  const lineOf = ({ span }: DebugVariable): number => (span?.file === word.file ? span.line : 0);
  const candidates = functions
    .flatMap(({ name, variables }) => variables.map((variable) => ({ ...variable, owner: name })))
    .filter((v) => v.name === word.text && firstLine <= lineOf(v) && lineOf(v) <= word.line);
  const nearest = Math.max(...candidates.map(lineOf));
  return candidates.filter((variable) => lineOf(variable) === nearest);
}
