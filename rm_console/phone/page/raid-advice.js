// Asks for advice on the entered position, shows it while it holds, and records the move.

import { columnOf, SIDE } from "./board.js";
import { ask, serverTime } from "./connection.js";
import { all, byId, html, setChildren, setPressed, setText } from "./dom.js";
import { say, sentence, t } from "./language.js";
import { edit, positionJson, withRobot } from "./raid-position.js";
import { describe } from "./raid-words.js";
import { isLinked, state, update, watch } from "./state.js";

const STEPS_SHOWN = 4;
const SLACK = 10; // s by which a move may run over

let side = localStorage.getItem("side") ?? "defenders";
let robotSide = null;

export function startRaidAdvice() {
  for (const button of all("[data-side]")) button.onclick = () => chooseSide(button.dataset.side);
  chooseSide(side);
  byId("advise").onclick = advise;
  byId("done").onclick = () => settle(({ move }) => edit((raid) => carryOut(raid, move)));
  byId("send").onclick = () => settle(({ move }) => ask("order", { sent: serverTime(), ...move }));
  watch(["advice", "left", "live"], draw);
  watch(["live", "link"], followRobot);
}

async function settle(deed) {
  const { advice } = state;
  if (advice && (await deed(advice)) && state.advice === advice) update({ advice: null });
}

function followRobot() {
  const { copilot, robot } = (isLinked() && state.live) || {};
  if (copilot && copilot.side !== robotSide) chooseSide((robotSide = copilot.side));
  const news = copilot && robot && (robot.warnings[0] ?? robot.doing.at(-1));
  setText(byId("robot-doing"), news ? sentence(say(news)) : "");
  byId("robot-doing").hidden = !news;
}

/** The countdown has run past the advised move. */
export function isStale() {
  const move = state.advice?.move;
  return move && (state.left < move.seconds_left - move.seconds - SLACK || (!state.left && move.seconds_left > 0));
}

function chooseSide(chosen) {
  localStorage.setItem("side", (side = chosen));
  for (const button of all("[data-side]")) setPressed(button, button.dataset.side === side);
  update({ advice: null });
}

async function advise() {
  if (!byId("left").reportValidity()) return;
  const { raid, left } = state;
  const { defender, attacker, load } = withRobot(raid);
  const question = { position: positionJson(raid), side, seconds_left: left, defender, attacker, load };
  let retimed = false;
  byId("left").addEventListener("input", () => (retimed = true), { once: true });
  byId("advise").disabled = true;
  const advice = await ask("advise", question);
  byId("advise").disabled = false;
  if (JSON.stringify(raid) !== JSON.stringify(state.raid) || advice?.side !== side || retimed) return; // it answers an older question
  update({ advice });
  byId("advice").scrollIntoView({ block: "nearest" });
}

function carryOut(raid, { action, cell, strip, bricks }) {
  if (action === "build") {
    (raid.piles[cell] ??= []).push(...bricks);
    raid.defender = cell;
  } else if (action === "take") {
    raid.piles[cell]?.splice(-bricks.length);
    raid.load.push(...bricks);
    raid.attacker = cell;
  } else if (action === "unload") {
    raid.load.splice(-bricks.length);
    for (const colour of bricks) raid[colour === strip ? "home" : "astray"]++;
    if (raid.attacker !== null) raid.attacker = besideStrip(raid.attacker, strip);
  }
}

function besideStrip(cell, strip) {
  const column = columnOf(cell);
  const first = cell - column;
  return { red: column, blue: SIDE * (SIDE - 1) + column, yellow: first, green: first + SIDE - 1 }[strip];
}

function draw() {
  const { advice, left } = state;
  byId("advice").hidden = !advice;
  if (!advice) return;
  const { move, feared, expected, plan } = advice;
  const [waiting, early] = [move.action === "wait", left > Math.ceil(move.seconds_left)];
  const when = early && !waiting ? t("advice.later", Math.ceil(move.seconds_left), describe(move)) : describe(move);
  setText(byId("advised"), t(`advice.${advice.side}`, when));
  // In practice, before its clock runs, the robot makes either side's moves.
  const robot = state.live?.copilot;
  const sendable = robot && (robot.side === advice.side || !state.live.clock_running);
  byId("done").hidden = waiting || early;
  byId("send").hidden = waiting || early || !sendable || isStale();
  byId("advice").classList.toggle("stale", isStale()); // Done stays, for a move that took longer
  setText(byId("feared"), t("advice.feared", feared ? describe(feared) : t("advice.none")));
  setText(byId("expected"), t("advice.expected", expected.defenders, expected.attackers));
  const later = plan.slice(waiting ? 0 : 1).slice(0, STEPS_SHOWN);
  setChildren(byId("later"), later.map((step) => html("li", {}, t("advice.then", describe(step)))));
}
