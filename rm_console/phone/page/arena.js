// The duel's page: the bar, the lobby, and the start of the rest.

import { startHands } from "./arena-hands.js";
import { nameOf, startView } from "./arena-view.js";
import { ask, send, startConnection, stream } from "./connection.js";
import { byId, html, setChildren, setPressed, setText } from "./dom.js";
import { sentence, startLanguage, t } from "./language.js";
import { isLinked, state, update, watch } from "./state.js";
import { startTaps } from "./taps.js";
import { toast } from "./toast.js";
import { startToken } from "./token.js";

let choice = null; // of a robot, to be made again after a lost link

function stop() {
  stream("stop");
  // Also as a plain request, in case the socket is stuck or missing.
  ask("stop", {}, () => state.live?.stopped || toast(t("stop.lost")));
}

const toggleArm = () => send("arm", { on: !state.live?.readings?.armed });

function choose({ target }) {
  if (!target.dataset.do) return;
  choice = [target.dataset.do, { robot: target.dataset.robot }];
  send(...choice);
  update({ lobby: false });
}

function showBar() {
  const text = state.link === "open" ? "" : t(`link.${state.link}`);
  setText(byId("link"), sentence(text));
  byId("link").hidden = !text;
  document.body.classList.toggle("offline", !isLinked());
  const { seated, readings, stopped, seconds_left } = state.live ?? {};
  const seconds = Math.ceil(seconds_left);
  const clock = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  setText(byId("time"), seconds_left == null ? t("arena.practice") : clock);
  const faulty = Boolean(readings?.health && !readings.running && !state.live.countdown);
  byId("reset").hidden = !seated || !(stopped || faulty);
  byId("arm").hidden = !seated || !byId("reset").hidden;
  byId("start").disabled = !seated;
  setPressed(byId("arm"), Boolean(readings?.armed));
  setText(byId("arm"), readings?.armed ? t("arena.disarm") : t("arena.arm"));
  byId("stop").classList.toggle("latched", Boolean(stopped));
}

function showLobby() {
  byId("lobby").hidden = !state.lobby;
  const row = ({ name, taken }) => {
    const button = (action, text, more) => html("button", { "data-do": action, "data-robot": name, ...more }, text);
    const others = taken && !(state.live.seated && state.live.robot === name);
    const buttons = [button("seat", t("arena.play"), others ? { disabled: "" } : {}), button("watch", t("arena.watch"))];
    return html("li", { class: `row ${name.split(".")[0]}` }, html("span", {}, nameOf(name)), ...buttons);
  };
  setChildren(byId("seats"), (state.live?.robots ?? []).map(row));
}

startToken();
startTaps();
await startLanguage();
update({ lobby: true });
// No click fires while another finger is on a stick.
byId("stop").onpointerdown = stop;
byId("stop").onclick = (event) => event.detail === 0 && stop();
byId("arm").onclick = toggleArm;
byId("reset").onclick = () => send("reset");
byId("menu").onclick = () => update({ lobby: !state.lobby });
byId("seats").onclick = choose;
byId("start").onclick = () => {
  send("start");
  update({ lobby: false });
};
watch(["link", "live"], showBar);
watch(["lobby", "live"], showLobby);
watch(["link"], () => state.link === "open" && choice && send(...choice));
startHands(startView(), stop, toggleArm);
startConnection();
