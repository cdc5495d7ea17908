// What is always in view: score, clock, tabs, the state of the link, and the emergency stop.

import { ask, send, stream } from "./connection.js";
import { all, byId, setPressed, setText } from "./dom.js";
import { say, sentence, t } from "./language.js";
import { isLinked, robotNow, state, update, watch } from "./state.js";
import { toast } from "./toast.js";

let wakeLock = null;
let lastNews; // undefined until the first match, whose news is old

export function emergencyStop() {
  stream("stop");
  // Also as a plain request, in case the socket is stuck or missing.
  ask("stop", {}, (message) => {
    if (robotNow()?.running === false) return;
    toast(message.code === "console.no_robot" ? say(message) : t("stop.lost"));
  });
}

export function startHeader() {
  // No click fires while another finger is on a stick.
  byId("stop").onpointerdown = emergencyStop;
  byId("stop").onclick = (event) => event.detail === 0 && emergencyStop();
  byId("clock").onclick = () => send("clock", { action: state.live?.clock_running ? "pause" : "start" });
  for (const tab of all("[data-view]")) tab.onclick = () => update({ view: tab.dataset.view });
  update({ view: sessionStorage.getItem("view") ?? state.view });
  addEventListener("click", keepScreenOn);
  watch(["view"], showView);
  watch(["link", "live"], showLink);
  watch(["live"], showFigures);
  watch(["match"], showNews);
}

// A screen that has gone dark has no stop. The lock ends when the page is hidden.
async function keepScreenOn() {
  if (wakeLock?.released === false || !state.live?.robot) return;
  wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
}

function showView() {
  sessionStorage.setItem("view", state.view);
  for (const tab of all("[data-view]")) setPressed(tab, tab.dataset.view === state.view);
  for (const view of all("main")) view.hidden = view.id !== state.view;
}

function showLink() {
  const text = isLinked() ? say(state.live.storage_message) : t(`link.${state.link}`);
  setText(byId("link"), sentence(text));
  byId("link").hidden = !text;
  document.body.classList.toggle("offline", !isLinked());
  byId("stop").classList.toggle("latched", robotNow()?.running === false);
}

function showFigures() {
  setText(byId("clock-action"), `${state.live?.clock_running ? "❚❚" : "▶"} ${t("clock")}`);
  if (!state.live) return;
  const { score, seconds_left, robot } = state.live;
  const seconds = Math.ceil(seconds_left);
  setText(byId("score"), String(score));
  setText(byId("time"), `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
  all("[data-view=drive]")[0].hidden = !robot;
  if (!robot && state.view === "drive") update({ view: "plan" });
}

function showNews() {
  if (!state.live) return;
  const { news } = state.match;
  if (news && lastNews !== undefined && news.number !== lastNews) toast(say(news.message));
  lastNews = news?.number ?? null;
}
