// Shows the view that the address names: #view, or #view=argument.
import { notify } from "./notice.js";

const VIEWS = ["analyse", "play", "review", "puzzles", "odds"];
const opened = new Map();
let current;
let visits = 0;

async function route() {
  const [asked, argument] = location.hash.slice(1).split("=");
  const name = VIEWS.includes(asked) ? asked : VIEWS[0];
  const visit = ++visits;
  if (!opened.has(name)) opened.set(name, import(`./views/${name}.js`));
  const view = await opened.get(name);
  if (visit !== visits) return;
  current?.leave?.();
  current = view;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  }
  document.querySelector("main").replaceChildren(view.element);
  // An argument is used once, or a reload would undo what was done since.
  if (argument) history.replaceState(null, "", `#${name}`);
  await view.enter(argument);
}

addEventListener("hashchange", route);
addEventListener("keydown", (event) => {
  const typing = event.target.matches("input, select");
  if (!typing && !event.altKey) current?.onKey?.(event);
});
addEventListener("unhandledrejection", (event) => {
  if (event.reason.name === "AbortError") event.preventDefault();
  else notify(event.reason.message, "error");
});
route();
