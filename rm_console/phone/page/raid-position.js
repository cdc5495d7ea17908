// The stage-two position that this phone's operator has entered. The server only scores it.

import { ask } from "./connection.js";
import { COLOURS } from "./language.js";
import { isLinked, state, update, watch } from "./state.js";

export const TOWER_STUDS = 16;
export const CASTLE_BRICKS = 4;
const UNDO_DEPTH = 200;

// By cell, `piles` has the bricks from the floor up, and `studs` a castle's if it is no plain tower.
export const emptyPosition = () => ({ piles: {}, studs: {}, defender: null, attacker: null, load: [], home: 0, astray: 0 });
const history = [];

export function startPosition() {
  update({ raid: JSON.parse(localStorage.getItem("raid")) ?? emptyPosition() });
  watch(["raid", "link", "view"], score);
}

export const canUndo = () => history.length > 0;
export const undo = () => canUndo() && keep(history.pop());

/** `change` alters a copy of the position. */
export function edit(change) {
  const raid = structuredClone(state.raid);
  change(raid);
  for (const [cell, bricks] of Object.entries(raid.piles)) {
    if (bricks.length < CASTLE_BRICKS) delete raid.studs[cell];
    if (!bricks.length) delete raid.piles[cell];
  }
  if (JSON.stringify(raid) === JSON.stringify(state.raid)) return;
  if (history.push(state.raid) > UNDO_DEPTH) history.shift();
  keep(raid);
}

function keep(raid) {
  localStorage.setItem("raid", JSON.stringify(raid));
  update({ raid, advice: null });
}

/** In the form that `rmbot score` reads. */
export function positionJson({ piles, studs, home, astray }) {
  const roads = Object.fromEntries(COLOURS.map((colour) => [colour, []]));
  const json = { castles: [], roads, piles: [], carried: { home, astray } };
  for (const [key, bricks] of Object.entries(piles)) {
    const cell = Number(key);
    const layers = Math.floor(bricks.length / 2);
    if (cell in studs) json.castles.push({ cell, colours: [bricks[0], bricks[2]], studs: studs[cell], layers });
    else if (layers) json.piles.push({ cell, bricks });
    else roads[bricks[0]].push(cell);
  }
  return json;
}

async function score() {
  const { raid, view } = state;
  if (view !== "raid") return;
  const worth = isLinked() ? await ask("score", positionJson(raid)) : null;
  if (raid === state.raid) update({ worth });
}
