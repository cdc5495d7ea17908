// Turns taps on the stage-two board and its tools into edits of the position.

import { all, byId, html, setPressed, setText } from "./dom.js";
import { COLOURS, letter, t } from "./language.js";
import { canUndo, copyStageOne, edit, emptyPosition, TOWER_STUDS, undo, withRobot } from "./raid-position.js";
import { state, watch } from "./state.js";
import { toast } from "./toast.js";

let tool = "remove";
let colour = COLOURS[0];

const TOOLS = {
  brick: (raid, cell, colour) => raid.piles[cell].push(colour),
  layer: ({ piles }, cell, colour) => piles[cell].push(...(piles[cell].length % 2 ? piles[cell].slice(-1) : [colour, colour])),
  remove: (raid, cell) => raid.piles[cell].pop(),
  studs: setStuds,
  defender: (raid, cell) => (raid.defender = cell),
  attacker: (raid, cell) => (raid.attacker = cell),
};

export function startRaidEditor() {
  byId("squares").onclick = ({ target }) => {
    const button = target.closest(".cell");
    if (button) tap(Number(button.dataset.square), tool, colour);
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
  byId("from-plan").onclick = () => (state.match.castles.length ? copyStageOne() : toast(t("match.no_layout")));
  watch(["raid", "field"], drawTools);
}

function tap(cell, withTool, inColour) {
  edit((raid) => {
    raid.piles[cell] ??= [];
    TOOLS[withTool](raid, cell, inColour);
  });
}

function setStuds(raid, cell) {
  const input = byId("studs");
  if (!input.reportValidity()) return;
  if (!state.worth?.cells.some((entry) => entry.cell === cell && entry.castle)) toast(t("hint.castle"));
  else if (input.valueAsNumber === TOWER_STUDS) delete raid.studs[cell];
  else raid.studs[cell] = input.valueAsNumber;
}

function choose(newTool, newColour) {
  [tool, colour] = [newTool, newColour];
  drawTools();
}

function drawTools() {
  const { load, home, astray } = withRobot(state.raid);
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
