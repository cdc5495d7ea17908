// Streams the sticks, keys and tilt to the server while they are held. Silence stops the robot.

import { stream } from "./connection.js";
import { all, byId, isPressed, setPressed, setText } from "./dom.js";
import { Keyboard } from "./keyboard.js";
import { t } from "./language.js";
import { degrees, restAngle } from "./preferences.js";
import { state, watch } from "./state.js";
import { startTilt, tilt } from "./tilt.js";
import { toast } from "./toast.js";
import { Touch } from "./touch.js";

const INTERVAL_MS = 25;
const PAD_TURN = 0.6; // of full stick

const move = new Touch(byId("move"), transmit);
const turn = new Touch(byId("turn"), transmit, { sideways: true });
const pads = ["left", "straight", "right"].map((name) => new Touch(byId(`lean-${name}`), transmit));
const keyboard = new Keyboard(transmit);
const controls = [move, turn, ...pads, keyboard];
let wasHeld = false;

const tilting = () => isPressed(byId("tilt"));
const clamp = (axis) => Math.max(-1, Math.min(axis, 1));

export function startDriver() {
  byId("fast").onclick = () => setPressed(byId("fast"), !isPressed(byId("fast")));
  byId("tilt").onclick = toggleTilt;
  // Locking the screen, a call or another app may take the finger's release with it.
  for (const event of ["blur", "pagehide", "orientationchange"]) addEventListener(event, letGo);
  document.addEventListener("visibilitychange", letGo);
  watch(["link", "view"], letGo);
  setInterval(transmit, INTERVAL_MS);
}

function letGo() {
  for (const control of controls) control.release();
  transmit();
}

function transmit() {
  const held = controls.some((control) => control.held);
  const leaning = tilting() && state.view === "drive";
  if (leaning) setText(byId("lean"), `${degrees(restAngle() - tilt.pitch)}°`);
  // The server obeys only a hand that it has seen at rest, so each new touch begins there.
  // An idle tilt sensor keeps reporting, to show that it has not frozen.
  if (held !== wasHeld || (leaning && !held)) drive(leaning ? lean(restAngle()) : {});
  if (held) drive({ held, ...(pads.some((pad) => pad.held) ? padAxes() : stickAxes()) });
  wasHeld = held;
}

const drive = (axes) => stream("drive", { fast: isPressed(byId("fast")), ...axes });
const lean = (pitch) => ({ pitch, rest: restAngle(), reading: tilt.reading });
const padAxes = () => ({ ...lean(tilt.pitch), turn: PAD_TURN * (pads[0].held - pads[2].held) });
const stickAxes = () => ({
  forward: clamp(move.up + keyboard.axis("forward")),
  left: clamp(-move.right + keyboard.axis("left")),
  turn: clamp(-turn.right + keyboard.axis("turn")),
});

async function toggleTilt() {
  const on = !tilting();
  if (on && !(await startTilt())) return toast(t("tilt.none"));
  letGo();
  setPressed(byId("tilt"), on);
  byId("drive").classList.toggle("tilting", on);
  for (const stick of all(".stick")) stick.hidden = on;
  for (const pad of all(".pad")) pad.hidden = !on;
}
