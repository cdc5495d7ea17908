// The picture from the gimbal, and the robot's readings over it.

import { all, byId, html, setChildren, setText, svg } from "./dom.js";
import { say, sentence, t } from "./language.js";
import { state, watch } from "./state.js";

/** `red.infantry2` in words. A team's own kind of robot keeps its name. */
export function nameOf(name) {
  const [, side, kind, number] = /^(\w+)\.(\D+)(\d*)$/.exec(name);
  const known = ["infantry", "sentry", "drone"].includes(kind);
  return `${t(`arena.${side}`)} ${known ? t(`arena.${kind}`) : kind} ${number}`.trim();
}

function banner({ winner, countdown, readings, seated }) {
  if (winner) return winner === "draw" ? t("arena.draw") : t("arena.wins", t(`arena.${winner}`));
  if (countdown) return String(Math.ceil(countdown));
  if (readings.health === 0) return t("arena.destroyed");
  const problem = sentence(say(readings.problem));
  if (!seated || readings.armed || !readings.running) return problem;
  return t("arena.unarmed") + (problem && ` (${problem})`); // which is then what disarmed it
}

function showGauge(id, value, max) {
  Object.assign(byId(id), { max, value });
  setText(byId(`${id}-figure`), String(value));
}

function showReadings() {
  const { readings, robot, robots } = state.live ?? {};
  if (!readings) return;
  showGauge("health", readings.health, readings.full_health);
  showGauge("heat", readings.heat, readings.heat_limit);
  byId("capacitor").value = readings.capacitor ?? 0;
  setText(byId("rounds"), String(readings.rounds));
  for (const name of ["capacitor", "rounds"]) {
    for (const part of all(`.${name}`)) part.hidden = readings[name] === null;
  }
  const unarmoured = robots.some(({ name, health }) => name === robot && health === null);
  for (const part of all(".health")) part.hidden = unarmoured;
  byId("crosshair").classList.toggle("tracking", readings.tracking);
  const arc = (angle) => svg("path", { d: "M-24-87a90 90 0 0 1 48 0", transform: `rotate(${(-angle * 180) / Math.PI})` });
  setChildren(byId("hits"), readings.hits_from.map(arc));
  const score = ({ name, health }) =>
    html("li", { class: name.split(".")[0], "data-robot": name }, html("span", {}, nameOf(name)), html("b", {}, String(health)));
  setChildren(byId("scores"), robots.filter(({ health }) => health !== null).map(score));
  setText(byId("banner"), banner(state.live));
}

/** Gives a function that tells how many pictures were drawn since it was last asked. */
export function startView() {
  const canvas = byId("view").getContext("2d", { alpha: false });
  let shown = 0;
  let latest = null;
  watch(["live"], showReadings);
  watch(["picture"], async () => {
    if (!state.picture || state.picture === latest) return;
    const picture = await createImageBitmap((latest = state.picture));
    canvas.drawImage(picture, 0, 0);
    picture.close();
    shown++;
  });
  return () => [shown, (shown = 0)][0];
}
