/** Between the service's lines and byte columns, and the editor's UTF-16 offsets. */

import type { Text } from "@codemirror/state";
import type { Span } from "../api/types";

const encoder = new TextEncoder();

function offsetOf(doc: Text, lineNumber: number, column: number): number {
  if (lineNumber > doc.lines) return doc.length;
  const line = doc.line(Math.max(1, lineNumber));
  return line.from + encoder.encodeInto(line.text, new Uint8Array(Math.max(0, column - 1))).read;
}

export function rangeOf(doc: Text, span: Span): { from: number; to: number } {
  const from = offsetOf(doc, span.line, span.column);
  return { from, to: Math.max(from, offsetOf(doc, span.end_line, span.end_column)) };
}

export function spanOf(doc: Text, file: string, from: number, to: number): Span {
  const locate = (offset: number): [line: number, column: number] => {
    const line = doc.lineAt(offset);
    return [line.number, encoder.encode(line.text.slice(0, offset - line.from)).length + 1];
  };
  const [[line, column], [end_line, end_column]] = [locate(from), locate(to)];
  return { file, line, column, end_line, end_column };
}
