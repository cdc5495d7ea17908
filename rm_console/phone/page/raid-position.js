// The stage-two position. The server keeps it, for every phone and the robot, and is sent each edit.

import { ask } from "./connection.js";
import { COLOURS } from "./language.js";
import { isLinked, state, update, watch } from "./state.js";

export const TOWER_STUDS = 16;
const UNDO_DEPTH = 200;

// By cell, `piles` has the bricks from the floor up, and `studs` a castle's if it is no plain tower.
export const emptyPosition = () => ({ piles: {}, studs: {}, defender: null, attacker: null, load: [], home: 0, astray: 0 });
const history = [];
let queue = Promise.resolve();
let changed = -Infinity; // when the server made the position that is shown

export function startPosition() {
  update({ raid: emptyPosition() });
  watch(["match", "link"], () => (isLinked() ? show(state.match.raid) : (changed = -Infinity)));
}

export const canUndo = () => history.length > 0;
export const undo = () => inTurn(async () => canUndo() && (await post("raid", history.at(-1))) && history.pop());
export const copyStageOne = () => inTurn(() => remember(() => post("copy_stage_one", {})));

/** `change` alters a copy of the position, once the edits before it have been answered. */
export function edit(change) {
  return inTurn(() => {
    const raid = structuredClone(state.raid);
    change(raid);
    return remember(() => post("raid", difference(state.raid, raid)));
  });
}

/** With the robot's own place and load, where one plays stage two. */
export function withRobot(raid) {
  const robot = state.live?.copilot;
  if (!robot) return raid;
  const who = robot.side === "defenders" ? "defender" : "attacker";
  return { ...raid, [who]: robot.cell ?? raid[who], ...(who === "attacker" && { load: robot.load }) };
}

function inTurn(task) {
  const done = queue.then(task).finally(() => update({ raid: state.raid }));
  queue = done.catch(() => {});
  return done;
}

async function remember(request) {
  const before = state.raid;
  if (!(await request())) return false;
  const back = difference(state.raid, before);
  if (Object.keys(back).length && history.push(back) > UNDO_DEPTH) history.shift();
  return true;
}

async function post(command, fields) {
  const answer = await ask(command, fields);
  if (answer) show(answer.raid);
  return answer;
}

function show({ worth, changed: when, ...raid }) {
  if (when <= changed) return;
  const first = state.worth === null;
  changed = when;
  const same = !Object.keys(difference(state.raid, raid)).length;
  update({ raid, worth, ...(!same && { advice: null }) });
  if (first && !Object.keys(raid.piles).length) adoptOwn();
}

/** Release 0.1.0 kept the position on the phone. */
async function adoptOwn() {
  const own = JSON.parse(localStorage.getItem("raid"));
  if (own && (await edit((raid) => Object.assign(raid, own)))) localStorage.removeItem("raid");
}

/** The edit that turns one position into the other. */
function difference(from, to) {
  const differs = (one, other) => JSON.stringify(one) !== JSON.stringify(other);
  const byCell = { piles: [], studs: TOWER_STUDS };
  const parts = Object.keys(emptyPosition()).map((part) => {
    if (!(part in byCell)) return differs(from[part], to[part]) && [part, to[part]];
    const at = (raid, cell) => raid[part][cell] ?? byCell[part];
    const cells = Object.keys({ ...from[part], ...to[part] }).filter((cell) => differs(at(from, cell), at(to, cell)));
    return cells.length > 0 && [part, Object.fromEntries(cells.map((cell) => [cell, at(to, cell)]))];
  });
  return Object.fromEntries(parts.filter(Boolean));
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
