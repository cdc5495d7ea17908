// A move of stage two, in words.

import { t } from "./language.js";
import { state } from "./state.js";

export function describe({ action, cell, strip, bricks, layers }) {
  const runs = [];
  bricks.forEach((colour, index) => (colour === bricks[index - 1] ? runs.at(-1).count++ : runs.push({ colour, count: 1 })));
  const what = runs.map(({ colour, count }) => t("move.bricks", count, t(colour))).join(" + ");
  if (action === "take") return t("move.take", what, cell);
  if (action === "build") return layers ? t("move.build", cell, layers, what) : t("move.road", t(bricks[0]), cell);
  if (action === "wait") return t("move.wait");
  const cost = state.field.astray_cost * bricks.filter((colour) => colour !== strip).length;
  const unload = t("move.unload", what, t(strip));
  return cost ? t("move.costly", unload, cost) : unload;
}
