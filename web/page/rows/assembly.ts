import type { AssemblyLine } from "../api/types";
import { BLANK_ROW, type Row } from "./row";

export function assemblyRows(
  lines: AssemblyLine[],
  show: { bytes: boolean; directives: boolean },
): Row[] {
  const used = new Set(
    lines
      .filter(({ kind }) => kind === "instruction" || kind === "data")
      .flatMap(({ text }) => text.match(/\.L[\w.$]+/g) ?? []),
  );
  const matters = ({ kind, text }: AssemblyLine): boolean =>
    kind === "label" ? !text.startsWith(".L") || used.has(text.slice(0, -1)) : kind !== "directive";
  return (show.directives ? lines : lines.filter(matters)).flatMap((line, index) => {
    const row = lineRow(line, show.bytes);
    return row.kind === "heading" && index > 0 && !show.directives ? [BLANK_ROW, row] : [row];
  });
}

function lineRow(line: AssemblyLine, showBytes: boolean): Row {
  const { span, statement, insn, offset } = line;
  return {
    text: align(line.text),
    language: "asm",
    kind: line.kind === "label" && !line.text.startsWith(".L") ? "heading" : undefined,
    origin: { span, function: line.function, statement, insn },
    bytes: showBytes ? (line.bytes ?? "").replace(/..(?!$)/g, "$& ") : undefined,
    offset,
  };
}

/** Tabs to spaces, with the operands in a column. */
function align(text: string): string {
  const [, mnemonic, operands = ""] = /^\t([^\t]+)(?:\t(.*))?$/.exec(text) ?? [];
  return mnemonic ? `  ${mnemonic.padEnd(7)} ${operands}`.trimEnd() : text;
}
