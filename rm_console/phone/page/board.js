// Draws the 8 x 8 board: castles, roads, laid bricks, and why it cannot be tiled.

import { all, byId, html, setChildren, svg } from "./dom.js";
import { COLOURS, letter, t } from "./language.js";
import { state, watch } from "./state.js";

export const SIDE = 8;
export const rowOf = (cell) => Math.floor(cell / SIDE);
export const columnOf = (cell) => cell % SIDE;
export const shadeOf = (cell) => ((rowOf(cell) + columnOf(cell)) % 2 ? "dark" : "light");

const DESCRIPTIONS = { castle: "cell.castle", laid: "cell.laid", planned: "cell.planned", spare: "cell.planned" };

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
    drawReason(state.match);
  });
}

function drawCells(match) {
  const pieces = piecesOf(match);
  const load = match.plan?.load_order.map(({ cell }) => cell) ?? [];
  all("#cells .cell").forEach((button, cell) => {
    const { kind, colour } = pieces.get(cell) ?? {};
    const count = match.piles.find((pile) => pile.cell === cell)?.colours.length;
    const text = kind && letter(colour) + (kind !== "laid" ? "" : count ? `×${count}` : "✓");
    setChildren(button, kind ? [html("span", { class: `${kind} ${colour}` }, text)] : []);
    button.ariaLabel = kind ? t(DESCRIPTIONS[kind], cell, t(colour)) : t("cell.empty", cell);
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

function drawReason({ plan, reason }) {
  const banner = byId("reason");
  banner.hidden = !reason;
  if (banner.hidden) return;
  const text = t("plan.reason", reason);
  if (text !== banner.textContent) banner.getAnimations().forEach((fading) => (fading.currentTime = 0));
  banner.textContent = text;
  banner.classList.toggle("high", plan.reason_cells.some((cell) => rowOf(cell) >= SIDE / 2));
}
