// Draws the stage-two position: each cell's pile and worth, the robots, and the advised cells.

import { shadeOf, SIDE } from "./board.js";
import { byId, html, setChildren, setText } from "./dom.js";
import { letter, t } from "./language.js";
import { isStale } from "./raid-advice.js";
import { withRobot } from "./raid-position.js";
import { state, watch } from "./state.js";

const ROBOTS = ["defender", "attacker"];

let robotCell;

export function startRaidBoard() {
  for (let cell = 0; cell < SIDE * SIDE; cell++) {
    byId("squares").append(html("button", { class: `cell ${shadeOf(cell)}`, "data-square": cell }));
  }
  watch(["worth"], drawPiles);
  watch(["live"], () => robotCell !== (robotCell = state.live?.copilot?.cell) && drawPiles());
  watch(["advice", "left"], drawAdvice);
}

function drawPiles() {
  const [raid, worth] = [withRobot(state.raid), state.worth];
  [...byId("squares").children].forEach((button, cell) => {
    const bricks = raid.piles[cell];
    const counted = worth?.cells.find((entry) => entry.cell === cell);
    const robots = ROBOTS.filter((robot) => raid[robot] === cell);
    setChildren(button, [
      ...(bricks ? [pile(bricks, counted?.castle)] : []),
      ...(counted ? [html("small", {}, String(counted.value))] : []),
      ...robots.map((robot) => html("i", { class: robot }, t(`badge.${robot}`))),
    ]);
    button.ariaLabel = bricks ? t("cell.pile", cell, bricks.map((colour) => t(colour)).join(", ")) : t("cell.empty", cell);
  });
  setText(byId("standing"), worth ? t("standing", worth.defenders, worth.attackers) : "");
}

/** A castle shows its colours and its layers, and a dot for a half layer. A heap shows its bricks. */
function pile(bricks, castle) {
  const colours = [...new Set(bricks.slice(0, 4))];
  let height = bricks.length > 1 ? `×${bricks.length}` : "";
  if (castle) height = Math.floor(bricks.length / 2) + (bricks.length % 2 ? "·" : "");
  const kind = castle ? "castle" : "heap";
  const paint = colours.length > 1 ? `mixed under-${colours[0]} ${colours.at(-1)}` : colours[0];
  return html("span", { class: `${kind} ${paint}` }, colours.slice(0, 2).map(letter).join("") + height);
}

function drawAdvice() {
  const { move, feared } = (!isStale() && state.advice) || {};
  [...byId("squares").children].forEach((button, cell) => {
    button.classList.toggle("advised", move?.cell === cell);
    button.classList.toggle("feared", feared?.cell === cell);
  });
}
