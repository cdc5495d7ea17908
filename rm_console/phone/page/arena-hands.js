// Keyboard and mouse, a gamepad, and thumbs. Whatever is held is sent fifty times a second.

import { stream } from "./connection.js";
import { all, byId, isPressed, setPressed } from "./dom.js";
import { state, watch } from "./state.js";
import { Touch } from "./touch.js";

const PERIOD_MS = 20;
const RADIANS_A_COUNT = 0.0016;
const MOST_TURN = 1.5; // rad in one message
const MOST_SHOWN = 4;
const PAD_PLAY = 0.12;
const KEYS = { ShiftLeft: "boost", ShiftRight: "boost", KeyC: "slow", KeyR: "spin", KeyF: "single" };
const MOUSE = { 0: "fire", 2: "assist" };
const PAD = { 7: "fire", 6: "assist", 5: "boost", 15: "spin", 0: "single" }; // of the standard layout
const [PAD_STOP, PAD_ARM, PAD_UP, PAD_DOWN] = [1, 3, 12, 13];

const keys = new Set();
const held = new Set();
const tapped = new Set(); // so that a click between two messages is not lost
let mouse = [0, 0];
let padBefore = [];

const limit = (value, most = 1) => Math.max(-most, Math.min(most, value));
const pair = (plus, minus) => keys.has(plus) - keys.has(minus);
const isLocked = () => document.pointerLockElement === byId("view");

function hold(name, down) {
  if (!name) return;
  if (down) [held, tapped].forEach((set) => set.add(name));
  else held.delete(name);
}

function letGo() {
  keys.clear();
  held.clear();
  for (const button of all("[data-latch]")) setPressed(button, false);
}

function readPad(stop, toggleArm) {
  const pad = [...(navigator.getGamepads?.() ?? [])].find((each) => each?.mapping === "standard");
  const down = pad?.buttons.map((button) => button.pressed) ?? [];
  const pressed = (number) => down[number] && !padBefore[number];
  if (pressed(PAD_STOP)) stop();
  if (pressed(PAD_ARM)) toggleArm();
  padBefore = down;
  const axes = [0, 1, 2, 3].map((number) => (Math.abs(pad?.axes[number]) > PAD_PLAY ? -pad.axes[number] : 0));
  const names = Object.entries(PAD).flatMap(([number, name]) => (down[number] ? [name] : []));
  return { axes, names, climb: Boolean(down[PAD_UP]) - Boolean(down[PAD_DOWN]) };
}

function startKeysAndMouse(stop, toggleArm) {
  addEventListener("keydown", (event) => {
    if (event.code === "Space") {
      event.preventDefault(); // it would press whichever button has the focus
      stop();
    }
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    if (event.code === "KeyG") toggleArm();
    keys.add(event.code);
    hold(KEYS[event.code], true);
  });
  addEventListener("keyup", (event) => {
    keys.delete(event.code);
    hold(KEYS[event.code], false);
  });
  // The click that captures the mouse does not fire.
  byId("view").onmousedown = (event) => {
    if (isLocked()) hold(MOUSE[event.button], true);
    else if (state.live?.seated && byId("thumbs").hidden) byId("view").requestPointerLock()?.catch(() => {});
  };
  addEventListener("mouseup", (event) => hold(MOUSE[event.button], false));
  addEventListener("mousemove", (event) => {
    if (isLocked()) mouse = [mouse[0] - event.movementX, mouse[1] - event.movementY];
  });
  byId("arena").oncontextmenu = (event) => event.preventDefault();
  addEventListener("blur", letGo);
  document.addEventListener("pointerlockchange", () => isLocked() || letGo());
}

function startThumbs() {
  for (const button of all("[data-hold]")) {
    button.onpointerdown = () => hold(button.dataset.hold, true);
    button.onpointerup = button.onpointercancel = button.onpointerleave = () => hold(button.dataset.hold, false);
  }
  for (const button of all("[data-latch]")) button.onpointerdown = () => setPressed(button, !isPressed(button));
  const hasThumbs = matchMedia("(pointer: coarse)").matches;
  watch(["live"], () => (byId("thumbs").hidden = !(hasThumbs && state.live?.seated)));
  return ["drive-stick", "aim-stick"].map((id) => new Touch(byId(id), () => {}));
}

export function startHands(countShown, stop, toggleArm) {
  startKeysAndMouse(stop, toggleArm);
  const [drive, aim] = startThumbs();
  watch(["live", "link"], () => (state.live?.stopped || state.link !== "open") && letGo());
  setInterval(() => {
    const pad = readPad(stop, toggleArm);
    const latched = all("[data-latch]").flatMap((button) => (isPressed(button) ? [button.dataset.latch] : []));
    const [yaw, pitch] = mouse.map((counts) => limit(counts * RADIANS_A_COUNT, MOST_TURN));
    const fine = (axis) => axis * Math.abs(axis); // a stick aims finely near its centre
    stream("hands", {
      forward: limit(pair("KeyW", "KeyS") + pad.axes[1] + drive.up),
      left: limit(pair("KeyA", "KeyD") + pad.axes[0] - drive.right),
      turn: fine(limit(pad.axes[2] - aim.right)),
      lift: fine(limit(pad.axes[3] + aim.up)),
      climb: limit(pair("KeyE", "KeyQ") + pad.climb),
      yaw,
      pitch,
      held: [...new Set([...held, ...tapped, ...latched, ...pad.names])],
      shown: Math.min(countShown(), MOST_SHOWN),
    });
    mouse = [0, 0];
    tapped.clear();
  }, PERIOD_MS);
}
