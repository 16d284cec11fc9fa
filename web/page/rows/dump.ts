/** Any dump as rows, whichever IR it is in. */

import type { Dump } from "../api/types";
import type { Flow } from "./flow";
import { gimpleFlow, gimpleRows } from "./gimple";
import { joinRows, textRows, type Row } from "./row";
import { rtlFlow, rtlRows, type RtlStyle } from "./rtl";
import { treeRows } from "./tree";

/** The rows of the function named `only`, or of all. */
export function dumpRows(dump: Dump, style: RtlStyle, only?: string): Row[] {
  const wanted = ({ name }: { name: string }): boolean => only === undefined || name === only;
  switch (dump.ir) {
    case "tree":
      return joinRows(dump.functions.filter(wanted).map(treeRows));
    case "gimple":
      return joinRows(dump.functions.filter(wanted).map(gimpleRows));
    case "rtl":
      return joinRows(dump.functions.filter(wanted).map((fn) => rtlRows(fn, style)));
    default:
      return textRows(dump.text);
  }
}

export function dumpFlow(dump: Dump, name: string): Flow | undefined {
  if (dump.ir === "gimple") return dump.functions.filter((f) => f.name === name).map(gimpleFlow)[0];
  const fn = dump.ir === "rtl" ? dump.functions.find((f) => f.name === name) : undefined;
  return fn && rtlFlow(fn, "slim");
}
