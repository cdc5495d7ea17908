// What the page knows, and who is told when it changes.

export const state = {
  view: "plan",
  language: "en",
  link: "connecting", // or "open", "polling" (without a socket), "lost", "refused"
  field: null, // these three come from the server
  match: { castles: [], laid: [], piles: [], guarded_cells: [], layout: null, plan: null },
  live: null,
  raid: null, // stage two's position, without its scores
  worth: null,
  advice: null,
  left: null, // seconds of stage two
};

export const isLinked = () => ["open", "polling"].includes(state.link);

/** Null without a link, since what was last heard may be long out of date. */
export const robotNow = () => (isLinked() ? state.live.robot : null);

const watchers = [];

/** Call back now, and whenever one of these keys or the language is set. */
export function watch(keys, callback) {
  watchers.push([[...keys, "language"], callback]);
  callback();
}

export function update(changes) {
  Object.assign(state, changes);
  for (const [keys, callback] of watchers) {
    if (keys.some((key) => key in changes)) callback();
  }
}
