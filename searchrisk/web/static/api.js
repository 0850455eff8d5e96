// Calls the server.

/** The answer is the last line of JSON. Lines before it give a long job's progress. */
export async function call(name, request = {}, signal = undefined, onProgress = () => {}) {
  const options = { method: "POST", body: JSON.stringify(request), signal };
  const response = await fetch(`api/${name}`, options).catch(() => {
    signal?.throwIfAborted();
    throw new Error("The server does not answer. Is `searchrisk serve` still running?");
  });
  if (response.status === 413) throw new Error("That is too large for the server to accept.");
  if (response.status >= 500) throw new Error("The server failed. Its terminal says why.");
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let lines = [""];
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const [rest, ...more] = piece.value.split("\n");
    lines = [...lines.slice(-2, -1), lines.at(-1) + rest, ...more];
    if (lines.at(-2)?.startsWith('{"progress"')) onProgress(JSON.parse(lines.at(-2)).progress);
  }
  signal?.throwIfAborted();
  const { answer, error } = JSON.parse(lines.findLast(Boolean));
  if (error) throw new Error(error);
  return answer;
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
  signal.throwIfAborted();
}

export const catalog = await call("catalog");
