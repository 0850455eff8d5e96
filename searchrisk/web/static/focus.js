// Keeps the keyboard's place when an action removes the control that did it.

/**
 * The focus waits on `rest` until `next()` gives a control to go on with. Somebody who uses the
 * mouse is left alone, or the board would take their arrow keys.
 */
export function keepFocus(root, rest, next) {
  let last;
  rest.tabIndex = -1;
  root.addEventListener("focusin", ({ target }) => {
    last = target.matches(":focus-visible") ? target : undefined;
  });
  root.addEventListener("pointerdown", () => {
    last = undefined;
  });
  new MutationObserver(() => {
    const focused = document.activeElement;
    const isUsable = last?.isConnected && !last.disabled && !last.closest("[inert]");
    const isLost = last === rest ? focused === rest : !isUsable;
    if (!last || !isLost || ![document.body, last].includes(focused)) return;
    (next() ?? rest).focus({ preventScroll: true, focusVisible: true });
  }).observe(root, { childList: true, subtree: true });
}
