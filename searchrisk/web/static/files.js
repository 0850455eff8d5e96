// Files in and out, and positions in links. File contents travel as base64.
import { button } from "./controls.js";
import { html } from "./dom.js";

const LARGEST_FILE = 5 * 2 ** 20;

const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

export const encodeText = (text) => toBase64(new TextEncoder().encode(text));

async function read(file) {
  if (file.size > LARGEST_FILE) throw new Error(`${file.name} is larger than 5 MB.`);
  return [file.name, toBase64(new Uint8Array(await file.arrayBuffer()))];
}

/** `onContent` also gets all the files chosen, as [name, content] in the order of their names. */
function pickFile(onContent) {
  const onchange = async ({ target }) => {
    const files = await Promise.all([...target.files].map(read));
    files.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
    const [[name, content]] = files;
    await (files.length > 1 ? onContent(content, name, files) : onContent(content, name));
  };
  html("input", { type: "file", multiple: onContent === announce, onchange }).click();
}

/** Tells of each file that the user opens, whichever button it came by. */
export const fileOpenings = new EventTarget();

const announce = (...detail) => fileOpenings.dispatchEvent(new CustomEvent("file", { detail }));

export const openButton = (text, onContent = announce) => button(text, () => pickFile(onContent));

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

export async function linkTo(position) {
  const packed = new Blob([JSON.stringify(position)]).stream();
  const response = new Response(packed.pipeThrough(new CompressionStream("deflate")));
  const bytes = new Uint8Array(await response.arrayBuffer());
  const code = toBase64(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(`#analyse=${code}`, location.href).href;
}

export async function fromLink(code) {
  let room = LARGEST_FILE;
  const capped = new TransformStream({
    transform(chunk, out) {
      room -= chunk.length;
      if (room < 0) out.error();
      else out.enqueue(chunk);
    },
  });
  try {
    const text = atob(code.replaceAll("-", "+").replaceAll("_", "/"));
    const packed = new Blob([Uint8Array.from(text, (letter) => letter.charCodeAt(0))]).stream();
    const unpacked = packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(capped);
    return await new Response(unpacked).json();
  } catch {
    throw new Error("This link holds no position. It may have been cut short.");
  }
}
