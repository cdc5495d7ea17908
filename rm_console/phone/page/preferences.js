// The More view: the rest angle, the clock's reset, and the code that lets another phone in.

import { request, send } from "./connection.js";
import { byId, showPicture } from "./dom.js";
import { t } from "./language.js";
import { state, watch } from "./state.js";
import { startTilt, tilt } from "./tilt.js";
import { toast } from "./toast.js";

export const degrees = (radians) => Math.round((radians * 180) / Math.PI);

/** In radians. Each phone keeps its own. */
export const restAngle = () => (byId("rest").valueAsNumber * Math.PI) / 180;

export function startPreferences() {
  byId("reset-clock").onclick = () => send("clock", { action: "reset" });
  byId("rest").oninput = ({ target }) => keepRest(target.value);
  byId("rest-here").onclick = async () => ((await startTilt()) ? keepRest(degrees(tilt.pitch)) : toast(t("tilt.none")));
  byId("invite").onclick = invite;
  watch(["field"], () => state.field && showRest(localStorage.getItem("rest") ?? degrees(state.field.rest_angle)));
  watch(["view"], () => (byId("invitation").hidden = true));
}

function showRest(angle) {
  byId("rest").value = angle; // the slider keeps it within range
  byId("rest-degrees").value = `${byId("rest").value}°`;
}

function keepRest(angle) {
  showRest(angle);
  localStorage.setItem("rest", byId("rest").value);
}

async function invite() {
  const answer = await request("invitation.svg").catch(() => null);
  if (!answer?.ok) return toast(t("link.none"));
  showPicture(byId("invitation"), await answer.blob());
  byId("invitation").hidden = false;
  byId("invitation").scrollIntoView();
}
