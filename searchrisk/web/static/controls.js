// Buttons, fields and cards.
import { fill, html } from "./dom.js";

export const button = (text, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, text);

export const primary = (text, onclick, attributes = {}) =>
  button(text, onclick, { class: "primary", ...attributes });

/** A button that is meant to be pressed several times in quick succession. */
export const repeater = (text, onclick, attributes = {}) =>
  button(text, onclick, { "data-repeats": "", ...attributes });

export const field = (text, control) => html("label.field", html("span", text), control);

export const card = (title, ...children) =>
  html("section.card", title ? html("h2", title) : null, children);

export const row = (...children) => html("div.row", children);

/** A place for results, which a screen reader tells as they come. */
export const status = (selector = "div") => html(selector, { role: "status" });

/** A line that goes back to something kept since the time `changed`. */
export function keptLine(text, changed, onclick) {
  const when = new Date(changed).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
  return button([html("span", text), html("span.muted", when)], onclick, { class: "line" });
}

export const note = (...children) => html("p.note", children);

/** `choices` are [value, text] pairs. A value may be anything that JSON can hold. */
export function select(choices, value, onChange, attributes = {}) {
  const chosen = JSON.stringify(value);
  const options = choices.map(([each, text]) =>
    html("option", { selected: JSON.stringify(each) === chosen }, text),
  );
  const onchange = (event) => onChange(choices[event.target.selectedIndex][0]);
  return html("select", { onchange, ...attributes }, options);
}

/** The `chosen` ones, each of which can be removed, and a list that adds another of `all`. */
export function listEditor(noun, chosen, all, onChange, textOf = String) {
  const items = chosen ?? [];
  const chip = (item, index) =>
    html(
      "span.chip",
      textOf(item),
      button("×", () => onChange(items.toSpliced(index, 1)), {
        "aria-label": `Remove ${textOf(item)} as ${noun}`,
      }),
    );
  const free = all.filter((item) => !items.map(textOf).includes(textOf(item)));
  const choices = [[null, `Add ${noun}`], ...free.map((item) => [item, textOf(item)])];
  const add = (item) => onChange([...items, item]);
  return row(select(choices, null, add, { "aria-label": `Add ${noun}` }), items.map(chip));
}

/** Reports a valid whole number, or undefined for an empty field that is not required. */
export function number(value, onChange, attributes = {}) {
  const onchange = ({ target }) => {
    if (!target.reportValidity()) return;
    // The attribute follows the typing, so that `patch` finds nothing to replace.
    target.defaultValue = target.value;
    onChange(target.value === "" ? undefined : target.valueAsNumber);
  };
  return html("input", { type: "number", min: 0, value: value ?? "", onchange, ...attributes });
}

export const LIST_PATTERN = "[ ,]*(-?\\d+[ ,]+)*-?\\d+[ ,]*";

export const numbersIn = (text) => text.match(/-?\d+/g)?.map(Number);

/** Like `number`, for several with spaces or commas between. */
export function numberList(values, onChange) {
  const onchange = ({ target }) => {
    if (!target.reportValidity()) return;
    target.defaultValue = numbersIn(target.value)?.join(" ") ?? "";
    onChange(numbersIn(target.value));
  };
  const title = "Whole numbers, with spaces between";
  return html("input", { value: values.join(" "), pattern: LIST_PATTERN, title, onchange });
}

export function checkbox(text, checked, onChange) {
  const onchange = (event) => onChange(event.target.checked);
  return html("label.check", html("input", { type: "checkbox", checked, onchange }), text);
}

/**
 * Like `fill`, for controls in use. If nothing differs the old ones stay, so a click in progress
 * is not lost; their handlers must therefore read the current state. The keyboard keeps its place.
 */
export function patch(container, ...children) {
  const next = fill(container.cloneNode(), children);
  if (next.isEqualNode(container)) return;
  const controls = () => [...container.querySelectorAll("input, select, button, summary")];
  const place = controls().indexOf(document.activeElement);
  container.replaceChildren(...next.childNodes);
  controls()[place]?.focus({ preventScroll: true });
}
