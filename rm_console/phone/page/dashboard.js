// The robot's status in words, and the buttons that ask it to do something.

import { send } from "./connection.js";
import { all, byId, html, isPressed, setChildren, setPressed, setText } from "./dom.js";
import { letter, say, sentence, t } from "./language.js";
import { robotNow, state, watch } from "./state.js";

const playing = () => state.live?.robot?.stage === "playing";

export function startDashboard() {
  for (const button of all("[data-command]")) button.onclick = () => send(button.dataset.command);
  for (const button of all("[data-arm]")) button.onclick = () => send("arm", { action: button.dataset.arm });
  byId("align").onclick = () => send("align", { fast: isPressed(byId("fast")) });
  byId("play").onclick = () => send(playing() ? "pause" : "play");
  byId("guard").onclick = () => send("guard", { on: !isPressed(byId("guard")) });
  byId("corner").onchange = ({ target }) => {
    send("corner", { corner: target.value });
    target.value = "";
    target.blur(); // or the driving keys would choose another
  };
  watch(["field"], drawCorners);
  watch(["live", "link"], () => draw(robotNow()));
}

function drawCorners() {
  const prompt = t("corner.choose");
  const option = (value) => html("option", { value }, sentence(t("corner", ...value.split("-").map((colour) => t(colour)))));
  byId("corner").ariaLabel = prompt;
  byId("corner").replaceChildren(
    html("option", { value: "", hidden: "" }, prompt),
    ...(state.field?.corners.map(option) ?? []),
  );
}

function draw(robot) {
  setText(byId("speed"), `${robot?.speed?.toFixed(2) ?? "–"} m/s`);
  setText(byId("power"), `${robot?.power?.toFixed(0) ?? "–"} W`);
  setText(byId("play"), t(playing() ? "do.pause" : "do.play"));
  setChildren(byId("messages"), robot ? messages(robot) : []);
  byId("reset").hidden = !robot || robot.running;
  if (!robot) return;
  setPressed(byId("guard"), robot.guard);
  drawStore(robot);
}

function drawStore({ bricks, holding }) {
  const stored = holding ? bricks.slice(0, -1) : bricks;
  // An empty place is undefined, and a brick of unknown colour is null.
  const place = (colour, empty) =>
    colour === undefined
      ? html("li", {}, empty)
      : html("li", { class: `full ${colour ?? ""}` }, colour ? letter(colour) : "?");
  byId("store").ariaLabel = t("store");
  setChildren(byId("store"), [
    ...Array.from({ length: state.field.shelves }, (_, shelf) => place(stored[shelf], `${shelf + 1}`)),
    place(holding ? bricks.at(-1) : undefined, t("jaws")),
  ]);
}

function messages({ warnings, doing }) {
  const line = (kind) => (message) => html("li", { class: kind }, sentence(say(message)));
  const ofLink = state.link === "polling" ? [t("link.polling")] : [];
  return [...[...warnings, ...ofLink].map(line("fault")), ...doing.map(line("doing"))];
}
