import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { sumOf } from "@/lib/values/sum-of";
import { cleanEnv } from "../test/support/server";
import { freePort, until } from "../test/support/wait";

const TICK_MICROSECONDS = 10_000;
const cleanUps = [];

/** Runs `cleanUp` when the benchmark's part ends, however it ends. */
export const later = (cleanUp) => void cleanUps.push(cleanUp);

export async function cleanUp() {
  while (cleanUps.length > 0) await cleanUps.pop()();
}

/** Starts a Node server. `argsFor` is given a free port. */
export async function startNode(argsFor) {
  const port = await freePort();
  const child = spawn(process.execPath, argsFor(port), {
    env: cleanEnv({ NODE_ENV: "production" }),
    stdio: "ignore",
  });
  later(() => child.kill("SIGKILL"));
  const url = `http://127.0.0.1:${port}`;
  await until(`${argsFor(port).join(" ")} listens`, () =>
    fetch(url).then(
      ({ status }) => status,
      () => false,
    ),
  );
  return { url, pid: child.pid };
}

function readProc(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    // It has just ended, and its time is now counted in its parent's.
    return "";
  }
}

/** The time that a process and all its children have used. */
export function cpuMicroseconds(pid) {
  const ticks = readProc(pid, "stat").split(") ").at(-1).split(" ").slice(11, 15);
  const children = readProc(pid, `task/${pid}/children`).split(" ").filter(Boolean);
  return sumOf(ticks, Number) * TICK_MICROSECONDS + sumOf(children, cpuMicroseconds);
}

/** How long a virtual machine's cores have waited while its host ran something else. */
export const stolenMicroseconds = () =>
  Number(readFileSync("/proc/stat", "utf8").split(/\s+/)[8]) * TICK_MICROSECONDS;

export const residentMegabytes = (pid) => Number(/VmRSS:\s+(\d+)/.exec(readProc(pid, "status"))[1]) / 1024;
