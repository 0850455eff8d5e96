// Keeps the keyboard's place when an action removes the control that did it.

/**
 * The focus goes back to its control if that only pauses, and otherwise waits on `rest` until
 * `next()` gives one. Somebody who uses the mouse is left alone, or the board would take their
 * arrow keys.
 */
export function keepFocus(root, rest, next) {
  let last;
  let isKeyboard = false;
  rest.tabIndex = -1;
  root.addEventListener("focusin", ({ target }) => {
    if (target !== rest) last = target;
  });
  for (const type of ["keydown", "pointerdown"]) {
    const note = () => {
      isKeyboard = type === "keydown";
    };
    addEventListener(type, note, { capture: true });
  }
  new MutationObserver(() => {
    if (!isKeyboard || !last || ![document.body, rest].includes(document.activeElement)) return;
    const control = last.isConnected ? last : (next() ?? rest);
    control.focus({ preventScroll: true, focusVisible: true });
  }).observe(root, { childList: true, subtree: true, attributeFilter: ["inert", "disabled"] });
}
