// Words. Each has a code, and its English and Chinese in labels.json or, if the server sends it, in
// messages.json. A message is a code with the values for its {0} and {1}, which are messages too.

import { all, setPressed } from "./dom.js";
import { state, update, watch } from "./state.js";

export const COLOURS = ["blue", "green", "red", "yellow"];
const LANGUAGES = ["en", "zh"];

const words = {};

/** A number or a plain text stays as it is. */
export function say(message) {
  if (typeof message !== "object") return String(message);
  const wording = words[message.code][LANGUAGES.indexOf(state.language)];
  return wording.replace(/\{(\d)\}/g, (_, index) => say(message.values[index]));
}

export const t = (code, ...values) => say({ code, values });
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const letter = (colour) => sentence(t(colour)).charAt(0);

export async function startLanguage() {
  const load = (name) => fetch(`${name}.json`).then((answer) => answer.json());
  Object.assign(words, ...(await Promise.all(["labels", "messages"].map(load))));
  const buttons = all("[data-language]");
  const wanted = localStorage.getItem("language") ?? navigator.language;
  update({ language: wanted.startsWith("zh") ? "zh" : "en" });
  for (const button of buttons) {
    button.onclick = () => {
      localStorage.setItem("language", button.dataset.language);
      update({ language: button.dataset.language });
    };
  }
  watch([], () => {
    document.documentElement.lang = state.language;
    for (const element of all("[data-text]")) element.textContent = t(element.dataset.text);
    for (const button of buttons) setPressed(button, button.dataset.language === state.language);
  });
}
