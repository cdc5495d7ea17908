// Stage two's seconds left: the robot's, or else each phone's own, which outlast a reload.

import { send } from "./connection.js";
import { byId, setPressed, setText } from "./dom.js";
import { t } from "./language.js";
import { state, update, watch } from "./state.js";

const TICK_MS = 250;

let endsAt = null; // while the countdown runs

export function startRaidClock() {
  const input = byId("left");
  const kept = JSON.parse(localStorage.getItem("raid-clock")) ?? {};
  input.value = kept.left ?? input.max;
  byId("countdown").onclick = () =>
    state.live?.copilot ? send("clock", { action: "start" }) : run(endsAt === null && input.reportValidity());
  input.oninput = () => {
    run(false);
    update({ advice: null });
  };
  input.onfocus = () => run(false);
  keep(kept.endsAt ?? null);
  setInterval(tick, TICK_MS);
  watch([], () => (byId("countdown").ariaLabel = t("clock")));
}

const run = (on) => keep(on ? Date.now() + 1000 * byId("left").valueAsNumber : null);

function keep(end) {
  endsAt = end;
  tick();
  if (byId("left").checkValidity()) localStorage.setItem("raid-clock", JSON.stringify({ left: state.left, endsAt }));
  setPressed(byId("countdown"), endsAt !== null);
  setText(byId("countdown"), endsAt === null ? "▶" : "❚❚");
}

function tick() {
  if (endsAt !== null) byId("left").value = Math.max(Math.ceil((endsAt - Date.now()) / 1000), 0);
  const byRobot = Boolean(state.live?.copilot && state.live.clock_running);
  if (byRobot) byId("left").value = Math.ceil(state.live.seconds_left);
  else if (byId("left").readOnly) byId("left").value = byId("left").max; // a new match
  byId("left").readOnly = byId("countdown").disabled = byRobot;
  const left = byId("left").valueAsNumber;
  if (!Object.is(left, state.left)) update({ left });
}
