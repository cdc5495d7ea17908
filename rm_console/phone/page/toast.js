// A message that goes away by itself.

import { byId } from "./dom.js";
import { sentence } from "./language.js";

const SHOWN_MS = 5000;
let timer;

export function toast(text) {
  const element = byId("toast");
  element.textContent = sentence(text);
  element.hidden = false;
  clearTimeout(timer);
  timer = setTimeout(() => (element.hidden = true), SHOWN_MS);
}
