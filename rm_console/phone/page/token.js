// The token. One from a link is tried first, and kept only once the server has taken it.

import { t } from "./language.js";
import { toast } from "./toast.js";

const candidates = [];
let linkWasWrong = false;

export const token = () => candidates[0] ?? "";

export function startToken() {
  const given = /^#token=([\w-]+)$/.exec(location.hash)?.[1];
  candidates.push(...new Set([given, localStorage.getItem("token")].filter(Boolean)));
  history.replaceState(null, "", location.pathname); // out of sight of onlookers
  addEventListener("hashchange", () => location.reload());
}

export function tokenAccepted() {
  localStorage.setItem("token", token());
  if (linkWasWrong) toast(t("link.wrong_token"));
  linkWasWrong = false;
}

/** Whether there is another to try. */
export function tokenRefused() {
  candidates.shift();
  return (linkWasWrong = candidates.length > 0);
}
