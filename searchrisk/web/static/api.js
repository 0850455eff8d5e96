// Calls the server.
import { dismiss, notify } from "./notice.js";

const RETRY_MILLISECONDS = 500;

/** The server keeps nothing, so a call that it misses is simply made again once it is back. */
export async function call(name, request = {}, signal = undefined, onProgress = () => {}) {
  for (;;) {
    const reply = await send(name, request, signal, onProgress).catch(() => null);
    signal?.throwIfAborted();
    if (reply?.error) throw Object.assign(new Error(reply.error), { code: reply.code });
    if (reply && "answer" in reply) return reply.answer;
    await serverIsBack();
  }
}

/** The reply is the last line of JSON. Lines before it give a long job's progress. */
async function send(name, request, signal, onProgress) {
  const options = { method: "POST", body: JSON.stringify(request), signal };
  const response = await fetch(`api/${name}`, options);
  if (response.status === 413) return { error: "That is too large for the server to accept." };
  if (response.status === 404) return { error: "The server has changed. Reload the page." };
  if (response.status === 500) return { error: "The server failed. Its terminal says why." };
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let lines = [""];
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const [rest, ...more] = piece.value.split("\n");
    lines = [...lines.slice(-2, -1), lines.at(-1) + rest, ...more];
    if (lines.at(-2)?.startsWith('{"progress"')) onProgress(JSON.parse(lines.at(-2)).progress);
  }
  return JSON.parse(lines.findLast(Boolean));
}

let waiting;

function serverIsBack() {
  waiting ??= (async () => {
    notify("The server does not answer. The page goes on once “searchrisk serve” runs.", "waiting");
    do await pause(RETRY_MILLISECONDS);
    while (!(await send("catalog", {}).catch(() => null)));
    dismiss();
    waiting = undefined;
  })();
  return waiting;
}

/** A line of work in which only the newest request counts. */
export class Latest {
  #controller = new AbortController();

  /** Aborts the work before, and returns the signal for the next. */
  restart() {
    this.#controller.abort();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }
}

export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal?.throwIfAborted();
}

export const catalog = await call("catalog");
