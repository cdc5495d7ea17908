// The camera's picture. Asking for one at a time means that a slow link builds no backlog.

import { request } from "./connection.js";
import { byId, showPicture } from "./dom.js";
import { t } from "./language.js";
import { isLinked, state, watch } from "./state.js";

const PAUSE_MS = 120;

const blobOf = (answer) => (answer.ok ? answer.blob() : null);

export function startCamera() {
  watch([], () => (byId("camera").ariaLabel = t("camera")));
  byId("sights").onclick = () => byId("sights").classList.toggle("camera-large");
  poll();
}

async function poll() {
  if (state.view === "drive" && !document.hidden) {
    const picture = isLinked() && (await request("camera.jpg").then(blobOf).catch(() => null));
    if (picture) showPicture(byId("camera"), picture);
    byId("camera").classList.toggle("stale", !picture);
  }
  setTimeout(poll, PAUSE_MS);
}
