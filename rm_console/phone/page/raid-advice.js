// Asks for advice on the entered position, and puts the answer into words.

import { columnOf, SIDE } from "./board.js";
import { all, byId, html, isPressed, setChildren, setPressed, setText } from "./dom.js";
import { sentence, translate } from "./language.js";
import { ask, edit, positionJson } from "./raid-position.js";
import { state, update, watch } from "./state.js";

const STEPS_SHOWN = 4;
const TICK_MS = 250;

let side = localStorage.getItem("side") ?? "defenders";
let endsAt = null; // while the countdown runs

export function startRaidAdvice() {
  for (const button of all("[data-side]")) button.onclick = () => chooseSide(button.dataset.side);
  chooseSide(side);
  byId("advise").onclick = advise;
  byId("done").onclick = () => edit((raid) => carryOut(raid, state.advice));
  byId("countdown").onclick = () => runCountdown(!isPressed(byId("countdown")));
  byId("left").onfocus = () => runCountdown(false);
  setInterval(tick, TICK_MS);
  watch(["advice"], draw);
}

function chooseSide(chosen) {
  localStorage.setItem("side", (side = chosen));
  for (const button of all("[data-side]")) setPressed(button, button.dataset.side === side);
  update({ advice: null });
}

function runCountdown(on) {
  endsAt = on && byId("left").reportValidity() ? Date.now() + 1000 * byId("left").valueAsNumber : null;
  setPressed(byId("countdown"), endsAt !== null);
  setText(byId("countdown"), endsAt === null ? "▶" : "❚❚");
}

function tick() {
  if (endsAt !== null) byId("left").value = Math.max(Math.floor((endsAt - Date.now()) / 1000), 0);
}

async function advise() {
  if (!byId("left").reportValidity()) return;
  const { raid } = state;
  const { defender, attacker, load } = raid;
  const seconds_left = byId("left").valueAsNumber;
  byId("advise").disabled = true;
  const advice = await ask("advise", { position: positionJson(raid), side, seconds_left, defender, attacker, load });
  byId("advise").disabled = false;
  if (raid !== state.raid || advice?.side !== side) return; // it answers an older question
  update({ advice });
  byId("advice").scrollIntoView({ block: "nearest" });
}

function carryOut(raid, { move: { action, cell, strip, bricks } }) {
  if (action === "build") {
    (raid.piles[cell] ??= []).push(...bricks);
    raid.defender = cell;
  } else if (action === "take") {
    raid.piles[cell].splice(-bricks.length);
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

function describe({ action, cell, strip, bricks, layers }) {
  const runs = [];
  bricks.forEach((colour, index) => (colour === bricks[index - 1] ? runs.at(-1).count++ : runs.push({ colour, count: 1 })));
  const what = runs.map(({ colour, count }) => `${count} ${translate(colour)}`).join(" + ");
  if (action === "take") return `take ${what} from cell ${cell}`;
  if (action === "unload") return `unload ${what} on the ${strip} strip`;
  if (action === "wait") return "wait";
  return layers ? `build cell ${cell} up to ${layers} layers with ${what}` : `lay a ${bricks[0]} road on cell ${cell}`;
}

function draw() {
  const { advice } = state;
  byId("countdown").ariaLabel = translate("Clock");
  byId("advice").hidden = !advice;
  if (!advice) return;
  const { move, feared, expected, plan } = advice;
  setText(byId("advised"), sentence(describe(move)));
  byId("done").hidden = move.action === "wait";
  setText(byId("feared"), translate(`Feared reply: ${feared ? describe(feared) : "none"}.`));
  setText(byId("expected"), translate(`Expected: defenders ${expected.defenders}, attackers ${expected.attackers}.`));
  const later = plan.slice(move.action === "wait" ? 0 : 1).slice(0, STEPS_SHOWN);
  setChildren(byId("later"), later.map((step) => html("li", {}, translate(`then ${describe(step)}`))));
}
