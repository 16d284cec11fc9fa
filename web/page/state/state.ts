/**
 * Everything that a reload or a short link restores.
 *
 * Links are kept for good, so a field never changes its meaning. To add one, give it a default:
 * `restore` fills in whatever an older link lacks.
 */

import type { Unit } from "../api/types";

export const MAIN_FILE = "main.c";
export const LEVELS = ["-O0", "-O1", "-O2", "-O3", "-Os"];

export interface Header {
  name: string;
  text: string;
}

export interface State {
  version: 1;
  source: string;
  headers: Header[];
  /** The file in the editor. */
  file: string;
  level: string;
  flags: string;
  /** The function that graphs and the pass stepper show. */
  function: string;
  /** The open panes. */
  panes: string[];
  /** For each pane, which of its views it shows, if not its first. */
  views: Record<string, string>;
  intel: boolean;
  bytes: boolean;
  directives: boolean;
  /** The stepper's pass. */
  pass: string;
  changedOnly: boolean;
  compareOptions: string;
  /** The pass to compare, or `asm`. */
  comparePass: string;
}

export const BLANK: State = {
  version: 1,
  source: "",
  headers: [],
  file: MAIN_FILE,
  level: "-O2",
  flags: "",
  function: "",
  panes: ["asm"],
  views: {},
  intel: false,
  bytes: false,
  directives: false,
  pass: "",
  changedOnly: false,
  compareOptions: "-O0",
  comparePass: "asm",
};

type Fields = Record<string, unknown>;

function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null ? (value as Fields) : {};
}

function itemsOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function isText(value: unknown): value is string {
  return typeof value === "string";
}

function isHeader(value: unknown): value is Header {
  const { name, text } = fieldsOf(value);
  return isText(name) && isText(text);
}

/** A sound state from stored data, which anyone may have written. */
export function restore(stored: unknown): State {
  const fields = fieldsOf(stored);
  const scalars = Object.entries(BLANK).map(([key, blank]: [string, unknown]) => [
    key,
    typeof fields[key] === typeof blank ? fields[key] : blank,
  ]);
  const state = Object.fromEntries(scalars) as State;
  const headers = itemsOf(fields.headers).filter(isHeader);
  const views = Object.entries(fieldsOf(fields.views));
  return {
    ...state,
    version: 1,
    headers,
    file: headers.some(({ name }) => name === state.file) ? state.file : MAIN_FILE,
    level: LEVELS.includes(state.level) ? state.level : BLANK.level,
    panes: itemsOf(fields.panes ?? BLANK.panes).filter(isText),
    views: Object.fromEntries(views.filter((view): view is [string, string] => isText(view[1]))),
  };
}

/** The first source and compiler of a session that a Compiler Explorer client saved. */
export function fromCompilerExplorer(stored: unknown): State {
  const session = fieldsOf(itemsOf(fieldsOf(stored).sessions)[0]);
  const { options } = fieldsOf(itemsOf(session.compilers)[0]);
  const words = isText(options) ? options.split(" ") : [];
  return restore({
    source: session.source,
    level: words.findLast((word) => LEVELS.includes(word)) ?? "-O0",
    flags: words.filter((word) => !LEVELS.includes(word)).join(" "),
  });
}

/** `options`, with the assembly syntax that the state asks for. */
export function withSyntax(state: State, options: string): string {
  return `${state.intel ? "-masm=intel " : ""}${options}`.trim();
}

export function unitOf(state: State): Unit {
  return {
    name: MAIN_FILE,
    source: state.source,
    files: Object.fromEntries(state.headers.map(({ name, text }) => [name, text])),
    options: withSyntax(state, `${state.level} ${state.flags}`),
  };
}

export function textOf(state: State, file: string): string {
  return state.headers.find(({ name }) => name === file)?.text ?? state.source;
}
