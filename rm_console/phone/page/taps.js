// A double tap counts once, everywhere but on what is marked `data-repeats`.

export const DOUBLE_TAP_MS = 450;
const NEAR_PX = 40;

let last = null;

export function startTaps() {
  addEventListener("click", hear, { capture: true });
}

function hear(event) {
  const button = event.target.closest("button");
  if (!button || event.detail === 0) return; // a key press has no detail
  if (last && event.timeStamp - last.time < DOUBLE_TAP_MS && isBounce(button, event)) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    const { timeStamp: time, clientX: x, clientY: y } = event;
    last = { button, time, x, y };
  }
}

/** Also if the first tap has moved the page under the finger, so that another button is there. */
function isBounce(button, { clientX, clientY }) {
  if (button === last.button) return !button.closest("[data-repeats]");
  const near = Math.hypot(clientX - last.x, clientY - last.y) < NEAR_PX;
  return near && !covers(last.button, last);
}

function covers(button, { x, y }) {
  const { left, right, top, bottom } = button.getBoundingClientRect();
  return left - 1 <= x && x <= right + 1 && top - 1 <= y && y <= bottom + 1;
}
