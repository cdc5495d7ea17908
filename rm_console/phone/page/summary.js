// The plan in words, the next trip, and the layout as text to copy or paste.

import { ask } from "./connection.js";
import { byId, html, setChildren, setText } from "./dom.js";
import { CASTLES_PER_COLOUR, countOf, setMode } from "./editor.js";
import { COLOURS, letter, say, sentence, t } from "./language.js";
import { state, watch } from "./state.js";
import { toast } from "./toast.js";

const MOST_ROWS = 4;

let draft = false; // the box holds the operator's text, which the server has not taken
let refusal = "";

const numbers = () => state.match.layout?.join(" ") ?? "";

export function startSummary() {
  const box = byId("layout");
  box.onfocus = () => draft || box.select();
  box.onblur = draw;
  box.oninput = ({ inputType }) => {
    [draft, refusal] = [box.value !== "", ""];
    if (draft && inputType === "insertFromPaste") submit();
    draw();
  };
  // A paste replaces all, or a second one would be added to a text that was refused.
  box.onpaste = () => box.select();
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    submit();
  };
  byId("copy").onclick = () =>
    navigator.clipboard.writeText(numbers()).then(() => toast(t("copied")), () => box.focus());
  watch(["match"], draw);
}

async function submit() {
  const box = byId("layout");
  if (await ask("layout", { layout: box.value }, (message) => (refusal = message))) {
    [draft, refusal] = [false, ""];
    box.blur();
    setMode("mark");
    byId("plan").scrollTo(0, 0);
  }
  draw();
  if (refusal) byId("order").scrollIntoView({ block: "nearest" });
}

function draw() {
  const { layout, plan, reason } = state.match;
  const box = byId("layout");
  box.placeholder = box.ariaLabel = t("paste");
  if (!draft && document.activeElement !== box) box.value = numbers();
  box.rows = draft ? MOST_ROWS : 1;
  byId("refusal").hidden = !refusal;
  setText(byId("refusal"), sentence(say(refusal)));
  byId("copy").disabled = !layout;
  setText(byId("summary"), verdict(state.match) + (reason ? ` ${t("plan.reason", reason)}` : ""));
  const load = plan?.load_order ?? [];
  byId("trip").hidden = !load.length;
  const item = ({ cell, colour }, index) => html("li", { class: colour }, `${index + 1}. ${letter(colour)}→${cell}`);
  setChildren(byId("load"), load.map(item));
}

function verdict({ castles, plan, solving }) {
  const surplus = COLOURS.find((colour) => countOf(castles, colour) > CASTLES_PER_COLOUR);
  if (surplus) return t("plan.surplus", t(surplus));
  if (solving) return t("plan.solving");
  if (!plan) return t("plan.begin");
  return plan.full ? t("plan.full", plan.score) : t("plan.best", plan.roads.length, plan.score);
}
