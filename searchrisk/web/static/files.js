// Files in and out, and positions in links. File contents travel as base64.
import { button } from "./controls.js";
import { html } from "./dom.js";

const LARGEST_FILE = 5 * 2 ** 20;
const WIDEST_PICTURE = 3840;

const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

export const encodeText = (text) => toBase64(new TextEncoder().encode(text));

/** A sharp screen's screenshot is often too large to send as it is. */
async function asJpeg(picture) {
  const bitmap = await createImageBitmap(picture).catch(() => null);
  if (!bitmap) return picture;
  const scale = Math.min(1, WIDEST_PICTURE / Math.max(bitmap.width, bitmap.height));
  const canvas = new OffscreenCanvas(bitmap.width * scale, bitmap.height * scale);
  canvas.getContext("2d").drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: "image/jpeg", quality: 0.9 });
}

async function read(file) {
  const isLargePicture = file.size > LARGEST_FILE && file.type.startsWith("image/");
  const sent = isLargePicture ? await asJpeg(file) : file;
  if (sent.size > LARGEST_FILE) throw new Error(`${file.name} is larger than 5 MB.`);
  return [file.name, toBase64(new Uint8Array(await sent.arrayBuffer()))];
}

/** `onContent` also gets all the files chosen, as [name, content] in the order of their names. */
async function readAll(chosen, onContent) {
  const files = await Promise.all([...chosen].map(read));
  files.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  const [[name, content]] = files;
  await (files.length > 1 ? onContent(content, name, files) : onContent(content, name));
}

function pickFile(onContent) {
  const onchange = ({ target }) => readAll(target.files, onContent);
  html("input", { type: "file", multiple: onContent === announce, onchange }).click();
}

/** Tells of each file that the user opens, whichever button it came by. */
export const fileOpenings = new EventTarget();

const announce = (...detail) => fileOpenings.dispatchEvent(new CustomEvent("file", { detail }));

/** A spreadsheet copies a picture of its cells along with their text, which a field should get. */
function receive(event, { files, types }) {
  const isTyping = event.target.matches?.("input") && types.includes("text/plain");
  if (!files.length || isTyping) return;
  event.preventDefault();
  return readAll(files, announce);
}

addEventListener("paste", (event) => receive(event, event.clipboardData));
addEventListener("drop", (event) => receive(event, event.dataTransfer));
addEventListener("dragover", (event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
});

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
