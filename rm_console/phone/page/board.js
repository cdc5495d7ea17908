// Draws the 8 x 8 board: castles, roads, laid bricks, and why it cannot be tiled.

import { all, byId, html, setChildren, svg } from "./dom.js";
import { COLOURS, letter, translate } from "./language.js";
import { state, watch } from "./state.js";

export const SIDE = 8;
export const rowOf = (cell) => Math.floor(cell / SIDE);
export const columnOf = (cell) => cell % SIDE;
export const shadeOf = (cell) => ((rowOf(cell) + columnOf(cell)) % 2 ? "dark" : "light");

const DESCRIPTIONS = { castle: "castle", laid: "brick, laid", planned: "brick, to lay", spare: "brick, to lay" };

/** By cell, the colour and the kind of what is or should be there. */
export function piecesOf({ castles, laid, plan }) {
  const onRoads = plan?.roads.flatMap(({ colour, cells }) => cells.map((cell) => ({ cell, colour })));
  const layers = { planned: onRoads, spare: plan?.spares, laid, castle: castles };
  return new Map(
    Object.entries(layers).flatMap(([kind, pieces]) =>
      (pieces ?? []).map(({ cell, colour }) => [cell, { kind, colour }]),
    ),
  );
}

export function startBoard() {
  for (let cell = 0; cell < SIDE * SIDE; cell++) {
    byId("cells").append(html("button", { class: `cell ${shadeOf(cell)}`, "data-cell": cell }));
  }
  for (const colour of COLOURS) {
    watch([], () => all(`.supply.${colour}`).forEach((strip) => (strip.textContent = letter(colour))));
  }
  watch(["match"], () => {
    drawCells(state.match);
    drawRoads(state.match.plan);
    drawReason(state.match.plan);
  });
}

function drawCells(match) {
  const pieces = piecesOf(match);
  const load = match.plan?.load_order.map(({ cell }) => cell) ?? [];
  all("#cells .cell").forEach((button, cell) => {
    const { kind, colour } = pieces.get(cell) ?? {};
    const text = kind && letter(colour) + (kind === "laid" ? "✓" : "");
    setChildren(button, kind ? [html("span", { class: `${kind} ${colour}` }, text)] : []);
    const description = kind ? `${colour} ${DESCRIPTIONS[kind]}` : "empty";
    button.setAttribute("aria-label", translate(`cell ${cell}: ${description}`));
    button.classList.toggle("culprit", match.plan?.reason_cells.includes(cell) ?? false);
    if (load.includes(cell)) button.dataset.load = load.indexOf(cell) + 1;
    else delete button.dataset.load;
  });
}

function drawRoads(plan) {
  const centre = (cell) => `${columnOf(cell) + 0.5},${rowOf(cell) + 0.5}`;
  const line = ({ colour, cells }) => svg("polyline", { class: colour, points: cells.map(centre).join(" ") });
  setChildren(byId("roads"), plan?.roads.map(line) ?? []);
}

function drawReason(plan) {
  const banner = byId("reason");
  banner.hidden = !plan?.reason;
  if (banner.hidden) return;
  const text = translate(`No full tiling: ${plan.reason}.`);
  if (text !== banner.textContent) banner.getAnimations().forEach((fading) => (fading.currentTime = 0));
  banner.textContent = text;
  banner.classList.toggle("high", plan.reason_cells.some((cell) => rowOf(cell) >= SIDE / 2));
}
