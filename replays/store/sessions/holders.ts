// The id of a process that holds a lock: a random part, its process id, its machine and its kind.

import { hostname } from "node:os";
import process from "node:process";

export type HolderKind = "terminal" | "server";

export interface Hold {
  holder: string;
  /** When the hold lapses unless it is renewed. Processes share only the wall clock. */
  untilMs: number;
}

export function newHolder(kind: HolderKind): string {
  return `${crypto.randomUUID()} ${Deno.pid} ${machineName()} ${kind}`;
}

export function parseHolder(holder: string): { pid: number; host: string; kind: HolderKind } {
  const [, pid, host = "", kind] = holder.split(" ");
  return { pid: Number(pid), host, kind: kind === "server" ? kind : "terminal" };
}

/** Whether a hold that is granted for `lifeMs` at a time is still in force. */
export function isInForce({ holder, untilMs }: Hold, lifeMs: number): boolean {
  const leftMs = untilMs - Date.now();
  if (leftMs <= 0) return false;
  const { pid, host } = parseHolder(holder);
  if (!host) return true;
  // If the process cannot be asked, a hold that ends too late is from before the clock was set
  // back.
  return host === machineName() ? !hasExited(pid) : leftMs <= 2 * lifeMs;
}

/** Returns this machine's host name, or "" if Deno's permissions do not allow reading it. */
function machineName(): string {
  return Deno.permissions.querySync({ name: "sys", kind: "hostname" }).state === "granted"
    ? hostname()
    : "";
}

/** Whether a process is known to have exited, so that there is no need to wait for expiry. */
function hasExited(pid: number): boolean {
  if (Deno.permissions.querySync({ name: "run" }).state !== "granted") return false;
  try {
    // Signal 0 only tests whether the process exists.
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return Object(error).code === "ESRCH";
  }
}
