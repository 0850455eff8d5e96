// Shows the view that the address names (#view, or #view=argument), and hands each file to its view.
import { call } from "./api.js";
import { fileOpenings, openButton } from "./files.js";
import { joined } from "./games/boards.js";
import "./gestures.js";
import { own } from "./lookup.js";
import { notify } from "./notice.js";
import * as analyse from "./views/analyse.js";
import * as odds from "./views/odds.js";
import * as picture from "./views/picture.js";
import * as play from "./views/play.js";
import * as practice from "./views/practice.js";
import * as puzzles from "./views/puzzles.js";
import * as review from "./views/review.js";

const VIEWS = { analyse, play, review, practice, puzzles, odds, picture };
let current;

function switchTo(name) {
  current?.leave?.();
  current = VIEWS[name];
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${current.tab ?? name}` ? "page" : null;
  }
  document.querySelector("main").replaceChildren(current.element);
}

function route() {
  const [asked, argument] = location.hash.slice(1).split("=");
  const name = own(VIEWS, asked) ? asked : "analyse";
  switchTo(name);
  // An argument is used once, or a reload would undo what was done since.
  if (argument) history.replaceState(null, "", `#${name}`);
  return current.enter(argument);
}

/**
 * A view's `readers` has a function for each kind of file that it takes. That reads the file, and
 * returns what shows it, so a faulty file disturbs nothing.
 */
async function open(first, fileName, several) {
  const content = several ? await joined(several) : first;
  const kind = await call("identify", { content });
  const takers = Object.keys(VIEWS).filter((name) => VIEWS[name].readers?.[kind]);
  const name = takers.find((each) => VIEWS[each] === current) ?? takers[0];
  const show = await VIEWS[name].readers[kind](content, fileName);
  if (VIEWS[name] !== current) {
    history.pushState(null, "", `#${name}`);
    switchTo(name);
  }
  await show();
}

fileOpenings.addEventListener("file", ({ detail }) => open(...detail));
document.querySelector("header").append(openButton("Open…"));
addEventListener("hashchange", route);
addEventListener("keydown", (event) => {
  const typing = event.target.matches("input:not([type=range]), select");
  if (!typing && !event.altKey) current.onKey?.(event);
});
addEventListener("unhandledrejection", (event) => {
  if (event.reason.name === "AbortError") event.preventDefault();
  else notify(event.reason.message, "error");
});
route();
