// Turns taps on the stage-two board and its tools into edits of the position.

import { piecesOf } from "./board.js";
import { all, byId, html, setPressed, setText } from "./dom.js";
import { COLOURS, letter, t } from "./language.js";
import { canUndo, CASTLE_BRICKS, edit, emptyPosition, TOWER_STUDS, undo } from "./raid-position.js";
import { state, watch } from "./state.js";
import { toast } from "./toast.js";

let tool = "remove";
let colour = COLOURS[0];

const TOOLS = {
  brick: (raid, cell) => raid.piles[cell].push(colour),
  layer: ({ piles }, cell) => piles[cell].push(...(piles[cell].length % 2 ? piles[cell].slice(-1) : [colour, colour])),
  remove: (raid, cell) => raid.piles[cell].pop(),
  studs: setStuds,
  defender: (raid, cell) => (raid.defender = cell),
  attacker: (raid, cell) => (raid.attacker = cell),
};

export function startRaidEditor() {
  byId("squares").onclick = ({ target }) => {
    const button = target.closest(".cell");
    if (button) edit((raid) => tap(raid, Number(button.dataset.square)));
  };
  for (const button of all("[data-tool]")) button.onclick = () => choose(button.dataset.tool, colour);
  for (const each of COLOURS) {
    const button = html("button", { class: each });
    button.onclick = () => (tool === "attacker" ? edit((raid) => raid.load.push(each)) : choose(tool, each));
    byId("bricks").append(button);
  }
  for (const name of ["home", "astray"]) {
    byId(name).onchange = ({ target }) => target.reportValidity() && edit((raid) => (raid[name] = target.valueAsNumber));
  }
  byId("empty-load").onclick = () => edit((raid) => (raid.load = []));
  byId("raid-undo").onclick = undo;
  byId("raid-clear").onclick = () => edit((raid) => Object.assign(raid, emptyPosition()));
  byId("from-plan").onclick = () => (state.match.castles.length ? edit(copyStageOne) : toast(t("match.no_layout")));
  watch(["raid", "field"], drawTools);
}

function tap(raid, cell) {
  raid.piles[cell] ??= [];
  TOOLS[tool](raid, cell);
}

function setStuds(raid, cell) {
  const input = byId("studs");
  if (!input.reportValidity()) return;
  if (!state.worth?.cells.some((entry) => entry.cell === cell && entry.castle)) toast(t("hint.castle"));
  else if (input.valueAsNumber === TOWER_STUDS) delete raid.studs[cell];
  else raid.studs[cell] = input.valueAsNumber;
}

/** The marked bricks, or the planned ones if none was marked. */
function copyStageOne(raid) {
  Object.assign(raid, emptyPosition());
  const { castles, laid, plan } = state.match;
  for (const [cell, piece] of piecesOf({ castles, laid, plan: laid.length ? null : plan })) {
    raid.piles[cell] = Array(piece.kind === "castle" ? CASTLE_BRICKS : 1).fill(piece.colour);
  }
}

function choose(newTool, newColour) {
  [tool, colour] = [newTool, newColour];
  drawTools();
}

function drawTools() {
  const { load, home, astray } = state.raid;
  for (const button of all("[data-tool]")) setPressed(button, button.dataset.tool === tool);
  for (const part of all("[data-with]")) part.hidden = !part.dataset.with.split(" ").includes(tool);
  COLOURS.forEach((each, index) => {
    const button = byId("bricks").children[index];
    setText(button, (tool === "attacker" ? "+ " : "") + t(`colour.${each}`));
    setPressed(button, tool !== "attacker" && each === colour);
  });
  setText(byId("carrying"), t("load", load.map(letter).join(" ") || t("load.nothing")));
  setText(byId("astray-label"), t("load.astray", state.field?.astray_cost ?? "?"));
  [byId("home").value, byId("astray").value] = [home, astray];
  byId("raid-undo").disabled = !canUndo();
}
