/** Every request that the page makes. */

import type { Answer, Unit, Wanted } from "./types";

/** A request that the service refused, or never answered. */
export class ServiceError extends Error {
  constructor(
    message: string,
    /** `down`: the same request may succeed later. `locked`: it needs a token. */
    readonly kind: "refused" | "down" | "locked" = "refused",
  ) {
    super(message);
  }
}

const TRANSIENT_STATUSES = [429, 502, 503, 504];

const TOKEN_KEY = "gimlet.token";

/** Keeps a bearer token for as long as this tab is open. */
export function useToken(token: string): void {
  sessionStorage.setItem(TOKEN_KEY, token);
}

async function send(path: string, init: RequestInit = {}): Promise<Response> {
  const headers = new Headers(init.headers);
  const token = sessionStorage.getItem(TOKEN_KEY);
  if (token !== null) headers.set("authorization", `Bearer ${token}`);
  const response = await fetch(path, { ...init, headers }).catch((error: unknown) => {
    if (init.signal?.aborted) throw error;
    throw new ServiceError("The service is not answering.", "down");
  });
  const type = response.headers.get("content-type") ?? "";
  // A program with errors is a 422 too, but an ordinary answer.
  if (response.ok || (response.status === 422 && type.startsWith("application/json"))) {
    return response;
  }
  if (response.status === 401) throw new ServiceError("This service needs a token.", "locked");
  const problem = type.startsWith("application/problem+json")
    ? ((await response.json()) as { detail?: string })
    : {};
  throw new ServiceError(
    problem.detail ?? `The service answered with status ${response.status}.`,
    TRANSIENT_STATUSES.includes(response.status) ? "down" : "refused",
  );
}

function post(path: string, body: object, signal?: AbortSignal): Promise<Response> {
  const headers = { "content-type": "application/json" };
  return send(path, { method: "POST", headers, body: JSON.stringify(body), signal });
}

export async function compile(unit: Unit, wanted: Wanted, signal?: AbortSignal): Promise<Answer> {
  const response = await post("/v1/compile", { ...unit, ...wanted }, signal);
  return (await response.json()) as Answer;
}

/** Fetches a file under `/v1/compilations/{id}/`, posting first because an id can be evicted. */
export async function product(unit: Unit, path: string): Promise<Blob> {
  const { id, ok } = await compile(unit, { outputs: ["asm"] });
  if (!ok) throw new ServiceError("The program has errors.");
  return (await send(`/v1/compilations/${id}/${path}`)).blob();
}

export async function createLink(state: object): Promise<URL> {
  const { url } = (await (await post("/v1/links", { state })).json()) as { url: string };
  return new URL(url, location.origin);
}

export async function readLink(id: string): Promise<{ kind: string; state: unknown }> {
  return (await (await send(`/v1/links/${id}`)).json()) as { kind: string; state: unknown };
}

/** A shell command that makes the same request. */
export function curlCommand(unit: Unit, wanted: Wanted): string {
  // JSON has no raw newline, so no line of the body can end the here-document early.
  const body = JSON.stringify({ ...unit, ...wanted }, null, 2);
  const curl = `curl --fail-with-body '${location.origin}/v1/compile'`;
  return `${curl} -H 'content-type: application/json' --data-binary @- <<'JSON'\n${body}\nJSON\n`;
}

export function describeError(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
