// A message that floats over the page for a while.
const box = document.querySelector("#notice");
let timer;

export function notify(text, kind = "news") {
  box.textContent = text;
  box.className = kind;
  clearTimeout(timer);
  timer = setTimeout(dismiss, kind === "error" ? 12000 : 3000);
}

function dismiss() {
  box.textContent = "";
}

box.addEventListener("click", dismiss);
