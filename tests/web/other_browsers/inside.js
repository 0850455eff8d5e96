// Runs inside the page: finds elements as Playwright does, and stands in for the system's dialogs.
const ROLES = {
  button: "button, [role=button]",
  combobox: "select",
  heading: "h1, h2",
  link: "a",
  spinbutton: "input[type=number]",
};

const tidy = (text) => text.replace(/\s+/g, " ").trim();
const fits = (text, wanted, exact) =>
  exact ? tidy(text) === wanted : tidy(text).toLowerCase().includes(wanted.toLowerCase());
const isShown = (element) => element.getClientRects().length > 0;
const labelOf = (element) => element.ariaLabel ?? element.labels?.[0]?.textContent ?? "";
const under = (parents, selector) => [
  ...new Set(parents.flatMap((parent) => [...parent.querySelectorAll(selector)])),
];

const STEPS = {
  css: (found, selector, text) =>
    under(found, selector).filter((each) => fits(each.textContent, text ?? "")),
  role: (found, role, name, exact) =>
    under(found, ROLES[role]).filter((each) => {
      const own = each.ariaLabel ?? each.labels?.[0]?.firstChild.textContent ?? each.innerText;
      return isShown(each) && fits(own, name ?? "", exact);
    }),
  label: (found, name, exact) =>
    under(found, "*").filter((each) => {
      const own = each.ariaLabel ?? labelOf(each).replace(each.textContent, "");
      return fits(own, name, exact);
    }),
  text(found, text, exact) {
    const has = (each) => fits(each.textContent, text, exact);
    return under(found, "body *").filter((each) => has(each) && ![...each.children].some(has));
  },
  nth: (found, index) => (found.at(index) ? [found.at(index)] : []),
  or: (found, steps) => [...new Set([...found, ...find(steps)])],
  and: (found, steps) => found.filter((each) => find(steps).includes(each)),
};

const find = (steps) =>
  steps.reduce((found, [kind, ...rest]) => STEPS[kind](found, ...rest), [document]);

/** Where to click, once nothing stands in the way. */
function aim(element, offset) {
  element.scrollIntoView({ block: "nearest", inline: "nearest" });
  const { x, y, width, height } = element.getBoundingClientRect();
  const point = [x + (offset?.x ?? width / 2), y + (offset?.y ?? height / 2)].map(Math.round);
  return !element.disabled && element.contains(document.elementFromPoint(...point)) && point;
}

function enter(element, value) {
  if (element.disabled) return false;
  element.focus();
  if (element.options) {
    const index = [...element.options].findIndex(({ text }) => text === value);
    if (index < 0) return false;
    element.selectedIndex = index;
  } else element.value = value;
  for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true }));
  return true;
}

window.tests = { find, isShown, aim, enter, faults: [] };
addEventListener("error", ({ message }) => tests.faults.push(message));
addEventListener("unhandledrejection", ({ reason }) => {
  if (reason.name !== "AbortError") tests.faults.push(reason.message);
});
window.confirm = () => true;
HTMLInputElement.prototype.click = function () {
  tests.chooser = this;
};
// Reading the clipboard would bring up a question.
if (navigator.clipboard) {
  const write = navigator.clipboard.write.bind(navigator.clipboard);
  navigator.clipboard.write = (items) => {
    navigator.clipboard.readText = async () => (await items[0].getType("text/plain")).text();
    return write(items);
  };
}
HTMLAnchorElement.prototype.click = () => {};
URL.createObjectURL = (blob) => {
  tests.download = blob;
};
