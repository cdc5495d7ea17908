// Turns taps on the board and its tools into edits, which the server makes for every phone.

import { piecesOf } from "./board.js";
import { send } from "./connection.js";
import { all, byId, html, setChildren, setPressed } from "./dom.js";
import { COLOURS, t } from "./language.js";
import { state, watch } from "./state.js";
import { DOUBLE_TAP_MS } from "./taps.js";
import { toast } from "./toast.js";

export const CASTLES_PER_COLOUR = 4;

let mode = "castles"; // or "mark", "another", "unmark"
let castleColour = COLOURS[0];
let brickColour = null; // as planned
let wasSettled = false;
let heard = false;
let lastTap = null;

export const countOf = (pieces, colour) => pieces.filter((piece) => piece.colour === colour).length;

export function startEditor() {
  byId("cells").onclick = (event) => onCell(event, (cell) => tap(cell, event.timeStamp));
  byId("cells").onkeydown = (event) => {
    if (!["Delete", "Backspace"].includes(event.key)) return;
    onCell(event, (cell) => send(mode === "castles" ? "remove" : "unmark", { cell }));
  };
  for (const button of all("[data-mode]")) button.onclick = () => setMode(button.dataset.mode);
  byId("undo").onclick = () => send("undo");
  byId("clear").onclick = () => send("clear");
  for (const colour of [null, ...COLOURS]) {
    const button = html("button", { class: colour ?? "as-planned" });
    button.onclick = () => choose(colour);
    byId("palette").append(button);
  }
  watch(["match"], followMatch);
}

export function setMode(chosen, colour = null) {
  [mode, brickColour] = [chosen, colour];
  drawTools();
}

function onCell(event, action) {
  const button = event.target.closest(".cell");
  if (button) action(Number(button.dataset.cell));
}

// Browsers disagree on whether a touch makes a dblclick, so taps are timed here.
function tap(cell, time) {
  if (lastTap?.cell === cell && time - lastTap.time < DOUBLE_TAP_MS) {
    clearTimeout(lastTap.timer);
    if (lastTap.timer) send("remove", { cell });
    lastTap.timer = null;
    return;
  }
  const [piece, colour] = [piecesOf(state.match).get(cell), castleColour];
  lastTap = { cell, time, timer: null };
  if (mode !== "castles") tapWhileMarking(cell, piece);
  else if (!["castle", "laid"].includes(piece?.kind)) setCastle(cell, piece, colour);
  else lastTap.timer = setTimeout(setCastle, DOUBLE_TAP_MS, cell, piece, colour); // unless a second tap clears it
}

function setCastle(cell, piece, colour) {
  if (piece?.kind === "castle" && piece.colour === colour) return;
  if (piece?.kind === "laid") toast(t("edit.brick", cell));
  else if (countOf(state.match.castles, colour) >= CASTLES_PER_COLOUR) toast(t("edit.enough", t(colour)));
  else send("castle", { cell, colour });
}

/** A plain tap never takes a mark off, since another phone or the robot may have just made it. */
function tapWhileMarking(cell, piece) {
  if (mode === "unmark") send("unmark", { cell });
  else if (mode === "another") send("mark", { cell, colour: brickColour, another: true });
  else if (piece?.kind === "laid" && [null, piece.colour].includes(brickColour)) toast(t("edit.marked", cell));
  else send("mark", { cell, colour: brickColour });
  setMode("mark"); // every other tool, and a wrong colour, is for one tap
}

function choose(colour) {
  if (mode === "castles") castleColour = colour;
  setMode(mode === "unmark" ? "mark" : mode, colour);
}

// An impossible layout that was tapped in is most likely a slip, so it stays open for editing.
function followMatch() {
  const { layout, plan, laid } = state.match;
  const settled = Boolean(layout && (!heard || plan?.full || laid.length || (wasSettled && mode !== "castles")));
  if (settled && !wasSettled) setMode("mark");
  else if (!layout && !laid.length) setMode("castles");
  [wasSettled, heard] = [settled, state.live !== null];
  drawTools();
}

function drawTools() {
  const { castles, laid, plan, layout, can_undo } = state.match;
  const marking = mode !== "castles";
  for (const button of all("[data-mode]")) setPressed(button, button.dataset.mode === mode);
  byId("mark-bricks").disabled = !layout;
  byId("another").disabled = byId("unmark").disabled = !laid.length;
  byId("undo").disabled = !can_undo;
  [null, ...COLOURS].forEach((colour, index) => {
    const button = byId("palette").children[index];
    const count = countOf(castles, colour);
    const verdict = count < CASTLES_PER_COLOUR ? "" : count > CASTLES_PER_COLOUR ? " ⚠" : " ✓";
    let note = `${count} / ${CASTLES_PER_COLOUR}${verdict}`;
    if (marking) note = colour ? t("palette.left", plan?.needed[colour] ?? "–") : t("palette.laid", laid.length);
    button.hidden = !colour && !marking;
    setPressed(button, mode !== "unmark" && colour === (marking ? brickColour : castleColour));
    setChildren(button, [html("b", {}, t(colour ? `colour.${colour}` : "palette.planned")), html("small", {}, note)]);
  });
}
