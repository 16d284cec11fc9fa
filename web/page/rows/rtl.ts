import type { Insn, Pseudo, RtlFunction, Rtx } from "../api/types";
import { flowRows, type Flow } from "./flow";
import { textRows, type Row, type Value } from "./row";

/** `full` is the dump's S-expressions; `slim` is one line of infix for each insn. */
export type RtlStyle = "full" | "slim";

export function rtlRows(fn: RtlFunction, style: RtlStyle): Row[] {
  const params = fn.params.map(({ name, incoming, home }): Row => {
    return { text: `;; ${name} arrives in ${incoming.text}, home ${home.text}`, language: "rtl" };
  });
  const origin = { span: fn.span, function: fn.name };
  return [{ text: fn.name, kind: "heading", origin }, ...params, ...flowRows(rtlFlow(fn, style))];
}

export function rtlFlow(fn: RtlFunction, style: RtlStyle): Flow {
  const values = style === "slim" ? pseudoValues(fn) : undefined;
  const rowsOf = (insn: Insn): Row[] => {
    const statement = insn.statement ?? undefined;
    const text = style === "slim" ? slim(insn.rtx) : insn.text;
    return textRows(text.replace(/^/gm, "  "), {
      language: "rtl",
      values,
      origin: { span: insn.span, function: fn.name, statement, insn: insn.id },
      note: `Insn ${insn.id} is an instance of the pattern ${insn.pattern}.`,
    });
  };
  const blocks = fn.blocks.map((block) => ({ ...block, rows: block.insns.flatMap(rowsOf) }));
  return { name: fn.name, blocks, loops: fn.loops };
}

export function pseudoValue({ id, mode, variable, place }: Pseudo): Value {
  const holds = variable === null ? "a temporary" : variable;
  const kept = place.kind === "constant" ? "is made anew at each use" : `lives in ${place.text}`;
  return { name: `r${id}`, describe: () => `r${id} (${mode}) holds ${holds} and ${kept}.` };
}

function pseudoValues(fn: RtlFunction): Map<string, Value> {
  return new Map(fn.pseudos.map(pseudoValue).map((value) => [value.name, value]));
}

const INFIX: Partial<Record<string, string>> = {
  plus: "+",
  minus: "-",
  mult: "*",
  div: "/",
  mod: "%",
  and: "&",
  ior: "|",
  xor: "^",
  ashift: "<<",
  ashiftrt: ">>",
  eq: "==",
  ne: "!=",
  lt: "<",
  le: "<=",
  gt: ">",
  ge: ">=",
  ltu: "<u",
  leu: "<=u",
  gtu: ">u",
  geu: ">=u",
};

/** An RTL expression in infix, without modes or clobbers: `r85 = r83 + 1`. */
export function slim(rtx: Rtx, nested = false): string {
  const operator = INFIX[rtx.code];
  if (operator) {
    const terms = rtx.operands.map((operand) => slim(operand, operand.code !== rtx.code));
    const text = terms.join(` ${operator} `).replaceAll("+ -", "- ");
    return nested ? `(${text})` : text;
  }
  const effects = rtx.operands.filter(({ code }) => code !== "clobber" && code !== "use");
  const operands = effects.map((operand) => slim(operand));
  const [first = "", second = "", third = ""] = operands;
  switch (rtx.code) {
    case "reg":
      return rtx.name ?? `r${rtx.value ?? ""}`;
    case "label_ref":
      return rtx.name ?? `<bb ${rtx.value ?? ""}>`;
    case "mem":
      return `[${first}]`;
    case "set":
      if (first !== "pc") return `${first} = ${second}`;
      return effects[1]?.code === "if_then_else" ? second : `goto ${second}`;
    case "if_then_else":
      return third === "pc" ? `if (${first}) goto ${second}` : `${first} ? ${second} : ${third}`;
    case "parallel":
      return operands.join("; ");
    default: {
      const parts = [rtx.name ?? rtx.value, ...operands].filter((part) => part !== undefined);
      return operands.length > 0 ? `${rtx.code}(${parts.join(", ")})` : (parts[0] ?? rtx.code);
    }
  }
}
