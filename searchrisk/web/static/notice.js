// A message that floats over the page for a while.
const box = document.querySelector("#notice");
const MILLISECONDS = { news: 6000, error: 12000 };
let timer;

/** The kind "waiting" stays until it is dismissed. */
export function notify(text, kind = "news") {
  box.textContent = text;
  box.className = kind;
  clearTimeout(timer);
  if (kind !== "waiting") timer = setTimeout(dismiss, MILLISECONDS[kind]);
}

export function dismiss() {
  box.textContent = "";
}

// It lets clicks through to what it covers, and any of them puts it away.
addEventListener("pointerdown", () => box.className === "waiting" || dismiss());
