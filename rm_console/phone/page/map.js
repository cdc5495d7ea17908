// The live map, with red at the top as on the board. The robot is where it believes itself to be.

import { columnOf, rowOf, SIDE } from "./board.js";
import { byId, svg } from "./dom.js";
import { letter, t } from "./language.js";
import { robotNow, state, watch } from "./state.js";

const TRAIL_POINTS = 600;
const TRAIL_STEP = 0.04; // m
const JUMP = 1.0; // m; the robot was put somewhere else

const layers = { floor: svg("g"), pieces: svg("g"), trail: svg("polyline", { class: "trail" }), robot: svg("g") };
let trail = [];

// The map frame has y upward, and SVG downward.
const placed = (x, y, yaw) => `translate(${x} ${-y}) rotate(${(-yaw * 180) / Math.PI})`;
const box = (kind, x, y, yaw, width, height) =>
  svg("rect", { class: kind, x: -width / 2, y: -height / 2, width, height, transform: placed(x, y, yaw) });
const label = (kind, x, y, text) => svg("text", { class: kind, x, y: -y }, text);

export function startMap() {
  byId("map").append(...Object.values(layers));
  watch(["field"], () => state.field && drawFloor(state.field));
  watch(["field", "match"], () => state.field && drawPieces(state.field, state.match));
  watch(["live", "link"], () => drawRobot(robotNow()?.pose));
}

function drawFloor({ cell_size: cell, walls, robot }) {
  const [size, roads] = [(SIDE + 2) * cell, SIDE * cell];
  const [near, middle, far] = [cell / 2, size / 2, size - cell / 2];
  const strips = { red: [middle, far], green: [far, middle], blue: [middle, near], yellow: [near, middle] };
  const lines = Array.from({ length: SIDE + 1 }, (_, line) => (line + 1) * cell);
  byId("map").setAttribute("viewBox", `0 ${-size} ${size} ${size}`);
  byId("map").ariaLabel = t("map");
  layers.floor.replaceChildren(
    ...Object.entries(strips).flatMap(([colour, [x, y]]) => [
      box(`supply-strip ${colour}`, x, y, x === middle ? 0 : Math.PI / 2, roads, 0.6 * cell),
      label("label", x, y, letter(colour)),
    ]),
    svg("path", { class: "grid", d: lines.map((at) => `M${at} ${-cell}v${-roads}M${cell} ${-at}h${roads}`).join("") }),
    ...walls.map((wall) => box("wall", ...wall)),
  );
  const [front, side] = [robot.length / 2, robot.width / 2];
  layers.robot.replaceChildren(
    box("robot", 0, 0, 0, robot.length, robot.width),
    svg("path", { class: "nose", d: `M${front} ${-side}l${1.4 * side} ${side}L${front} ${side}z` }),
  );
}

function drawPieces({ cell_size, castle_width }, { castles, laid, guarded_cells }) {
  const centre = (cell) => [cell_size * (columnOf(cell) + 1.5), cell_size * (SIDE + 0.5 - rowOf(cell))];
  const piece = (depth) => ({ cell, colour }) => {
    const [x, y] = centre(cell);
    return [box(colour, x, y, 0, castle_width, depth), label("piece", x + 0.3, y + 0.24, letter(colour))];
  };
  layers.pieces.replaceChildren(
    ...guarded_cells.map((cell) => box("guarded", ...centre(cell), 0, castle_width, castle_width)),
    ...castles.flatMap(piece(castle_width)),
    ...laid.flatMap(piece(castle_width / 2)),
  );
}

function drawRobot(pose) {
  layers.robot.style.display = pose ? "" : "none";
  if (!pose) return;
  const [x, y] = pose;
  layers.robot.setAttribute("transform", placed(...pose));
  const moved = trail.length ? Math.hypot(x - trail.at(-1)[0], -y - trail.at(-1)[1]) : Infinity;
  if (moved < TRAIL_STEP) return;
  trail = [...(moved > JUMP ? [] : trail), [x, -y]].slice(-TRAIL_POINTS);
  layers.trail.setAttribute("points", trail.join(" "));
}
