/** The parts of the public JSON that the page reads. `openapi.yaml` is the full reference. */

import type { Run } from "./run-types";

export interface Span {
  file: string;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
  inlined_from?: string;
  inlined_at?: Span;
}

export interface Unit {
  name: string;
  source: string;
  files: Record<string, string>;
  options: string;
  clock?: number;
}

export interface Wanted {
  outputs: string[];
  dumps?: string[];
  functions?: string[];
}

export interface Answer {
  id: string;
  ok: boolean;
  options_without_effect: string[];
  diagnostics: Diagnostic[];
  preprocessed?: string;
  gimple?: string;
  stack_usage?: StackUsage[];
  asm?: { text: string; lines: AssemblyLine[] };
  passes?: PassReport[];
  remarks?: Remark[];
  dumps?: Record<string, Dump>;
  run?: Run;
}

export interface Info {
  engines: string[];
  limits: { "max-trace": number };
}

export interface Diagnostic {
  severity: string;
  message: string;
  span: Span | null;
  option?: string;
  notes?: { message: string; span: Span | null }[];
  fixes?: Fix[];
}

export interface Fix {
  title: string;
  edits: { span: Span; text: string }[];
}

export interface AssemblyLine {
  text: string;
  kind: string;
  span: Span | null;
  function?: string;
  insn?: number;
  statement?: number;
  offset?: number;
  bytes?: string;
}

export interface PassReport {
  name: string;
  ir: string;
  summary: string;
  changed: string[];
}

export interface Remark {
  pass: string;
  kind: string;
  function: string;
  message: string;
  span: Span | null;
}

export interface StackUsage {
  function: string;
  bytes: number;
  dynamic: boolean;
  span: Span | null;
}

export interface Flag {
  name: string;
  usage: string;
  meaning: string;
  effect: string;
  values?: string[];
}

export interface Meaning {
  name: string;
  summary: string;
  operands?: string[];
  effects?: string;
  feature?: string;
}

export type Dump =
  | { ir: "tree"; text: string; functions: TreeFunction[] }
  | ({ ir: "callgraph"; text: string } & CallGraph)
  | { ir: "gimple"; text: string; functions: GimpleFunction[] }
  | { ir: "rtl"; text: string; functions: RtlFunction[] }
  | { ir: "debug"; text: string; functions: DebugFunction[] };

export interface TreeFunction {
  name: string;
  type: string;
  span: Span | null;
  text: string;
  lines: (Span | null)[];
  params: TreeNode[];
  body: TreeNode;
}

export interface TreeNode {
  code: string;
  type: string | null;
  span: Span | null;
  name?: string;
  declaration?: Span;
  value?: string;
  role?: string;
  operands: TreeNode[];
}

export interface CallGraph {
  nodes: CallGraphNode[];
  edges: CallGraphEdge[];
  references: { from: string; to: string }[];
}

export interface CallGraphNode {
  name: string;
  kind: string;
  span: Span | null;
  defined: boolean;
  public: boolean;
  needed: boolean;
  reachable: boolean;
  address_taken: boolean;
  emitted: boolean;
}

export interface CallGraphEdge {
  caller: string;
  callee: string;
  span: Span | null;
  inline_failed: string | null;
  inline_obstacle?: string;
}

export interface Block {
  id: number;
  preds: number[];
  succs: { to: number; kind: string; back: boolean; label?: string }[];
  idom: number | null;
}

export interface Loop {
  header: number;
  latch: number | null;
  depth: number;
  parent: number | null;
  blocks: number[];
}

export interface GimpleFunction {
  name: string;
  span: Span | null;
  signature: string;
  slots: { name: string; size: number }[];
  statements: Statement[];
  blocks: (Block & { phis: Phi[]; statements: Statement[] })[];
  loops: Loop[];
  names: SsaName[];
}

export interface Statement {
  id: number;
  code: string;
  text: string;
  span: Span | null;
  origin?: number;
}

export interface Operand {
  kind: string;
  text: string;
  name?: string;
}

export interface Phi {
  id: number;
  result: Operand;
  args: { pred: number; value: Operand; span: Span | null }[];
  text: string;
}

export interface SsaName {
  name: string;
  type: string;
  variable: string | null;
  def: number | null;
  uses: number[];
}

export interface RtlFunction {
  name: string;
  span: Span | null;
  params: { name: string; incoming: Place; home: Place }[];
  blocks: (Block & { params: BlockParam[]; insns: Insn[] })[];
  loops: Loop[];
  pseudos: Pseudo[];
  frame?: Frame;
}

export interface Frame {
  slots: Place;
  arguments: Place;
}

export interface BlockParam {
  register: Rtx;
  text: string;
  args: { pred: number; value: Rtx; text: string; span: Span | null }[];
}

export interface Insn {
  id: number;
  pattern: string;
  rtx: Rtx;
  text: string;
  span: Span | null;
  statement: number | null;
}

export interface Rtx {
  code: string;
  mode: string | null;
  value?: string;
  name?: string;
  operands: Rtx[];
}

export interface Place {
  kind: string;
  text: string;
  register?: string;
  offset?: number;
}

export interface Pseudo {
  id: number;
  mode: string;
  variable: string | null;
  ranges: { start: number; end: number; place: Place }[];
  place: Place;
}

export interface DebugFunction {
  name: string;
  variables: DebugVariable[];
}

export interface DebugVariable {
  name: string;
  span: Span | null;
  locations: { start: number; end: number; text: string }[];
}
