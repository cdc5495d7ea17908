// Driving keys, known by their position so that any keyboard layout works.

import { emergencyStop } from "./header.js";
import { state } from "./state.js";

const AXES = {
  forward: [["KeyW", "ArrowUp"], ["KeyS", "ArrowDown"]],
  left: [["KeyA"], ["KeyD"]],
  turn: [["KeyQ", "ArrowLeft"], ["KeyE", "ArrowRight"]],
};
const DRIVING_KEYS = Object.values(AXES).flat(2);

export class Keyboard {
  #down = new Set();

  constructor(onChange) {
    addEventListener("keydown", (event) => {
      const driving = state.view === "drive";
      if (state.live?.robot !== null && (event.code === "Escape" || (driving && event.code === "Space"))) {
        event.preventDefault();
        if (!event.repeat) emergencyStop();
      } else if (event.metaKey || event.ctrlKey || event.altKey) {
        this.release(); // macOS sends no keyup while Command is down
        onChange();
      } else if (driving && DRIVING_KEYS.includes(event.code)) {
        event.preventDefault();
        if (!event.repeat) this.#down.add(event.code); // a key held since before a release stays dead
        onChange();
      }
    });
    addEventListener("keyup", (event) => this.#down.delete(event.code) && onChange());
  }

  get held() {
    return this.#down.size > 0;
  }

  axis(name) {
    const [plus, minus] = AXES[name].map((codes) => codes.some((code) => this.#down.has(code)));
    return plus - minus;
  }

  release() {
    this.#down.clear();
  }
}
