// One gesture does one thing. The second half of a double click would otherwise land on whatever
// the first half has just put under the pointer.

const TAP_MILLISECONDS = 400;
const TAP_PIXELS = 24;

const continued = new WeakSet();
let previous; // {control, x, y, time}
let hasPressed = false;

/** Whether a click goes on with the gesture of the one before. */
export const continuesGesture = (event) => continued.has(event);

function isSecondClick({ detail, x, y, timeStamp }) {
  if (detail !== 1) return detail > 1;
  // Not every phone counts taps.
  return (
    matchMedia("(pointer: coarse)").matches &&
    timeStamp - previous?.time < TAP_MILLISECONDS &&
    Math.hypot(x - previous.x, y - previous.y) < TAP_PIXELS
  );
}

function swallow(event) {
  event.preventDefault();
  event.stopPropagation();
}

// Only a control marked `data-repeats`, such as Undo, takes the same gesture again.
function onClick(event) {
  // A key or a label makes up a click, with no press of its own.
  if (!hasPressed) return;
  hasPressed = false;
  const control = event.target.closest("[data-repeats]");
  const isSecond = isSecondClick(event);
  const first = isSecond ? previous?.control : control;
  if (isSecond) continued.add(event);
  if (isSecond && (!control || control !== first)) swallow(event);
  previous = { control: first, x: event.x, y: event.y, time: event.timeStamp };
}

function onKey(event) {
  const presses = event.key === "Enter" || event.key === " ";
  const actsOnce = event.target.matches(".token, :is(button, input):not([data-repeats])");
  if (event.repeat && presses && actsOnce) swallow(event);
}

function onPress() {
  hasPressed = true;
}

addEventListener("pointerdown", onPress, { capture: true });
addEventListener("click", onClick, { capture: true });
addEventListener("keydown", onKey, { capture: true });
