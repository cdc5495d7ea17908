// The link to the console's server: a WebSocket, or plain requests for as long as there is none.

import { say, t } from "./language.js";
import { isLinked, state, update } from "./state.js";
import { toast } from "./toast.js";
import { token, tokenAccepted, tokenRefused } from "./token.js";

const SILENCE_MS = 2000; // the server speaks ten times a second
const HANDSHAKE_MS = 5000;
const ANSWER_MS = 8000;
const RETRY_MS = 1000;
const POLL_MS = 250;
const CLOCK_SAMPLES = 30;

let socket = null;
let watchdog;
let clockOffsets = [];
let commands = 0;
const unconfirmed = new Set();

/** Seconds on the server's clock. Messages take time to arrive, so this is never ahead of it. */
export const serverTime = () => performance.now() / 1000 + Math.max(...clockOffsets);

/** On the socket or not at all, and nobody is told if it is lost. */
export function stream(name, fields = {}) {
  if (state.link !== "open" || socket.readyState !== WebSocket.OPEN) return;
  socket.send(JSON.stringify({ do: name, sent: serverTime(), ...fields }));
}

/** Nothing is kept for later: a command that cannot go now must never go. */
export function send(name, fields = {}) {
  if (state.link === "polling") return void ask(name, { sent: serverTime(), ...fields });
  if (state.link !== "open") return toast(t("link.none"));
  const id = ++commands;
  unconfirmed.add(id);
  stream(name, { id, ...fields });
  setTimeout(() => unconfirmed.delete(id) && toast(t("link.unconfirmed")), SILENCE_MS);
}

export function request(path, options = {}) {
  const headers = { Authorization: `Bearer ${token()}` };
  return fetch(`api/${path}`, { headers, signal: AbortSignal.timeout(SILENCE_MS), ...options });
}

/** The server's answer, or null once `complain` has been told why there is none. */
export async function ask(path, fields, complain = (message) => toast(say(message))) {
  const options = { method: "POST", body: JSON.stringify(fields), signal: AbortSignal.timeout(ANSWER_MS) };
  const silence = { code: isLinked() ? "link.unconfirmed" : "link.none" };
  const answer = await request(path, options)
    .then((response) => response.json())
    .catch(() => ({ message: silence }));
  if (answer.message) complain(answer.message);
  return answer.message ? null : answer;
}

export function startConnection() {
  connect();
  setTimeout(keepPolling, RETRY_MS);
}

function connect() {
  if (state.link === "refused") return;
  socket = new WebSocket(`wss://${location.host}/api/socket`, ["rm-console", `token.${token()}`]);
  socket.onmessage = ({ data }) => (data instanceof Blob ? update({ picture: data }) : hear(JSON.parse(data)));
  socket.onclose = drop;
  expectMessageWithin(HANDSHAKE_MS);
}

function hear({ error: _, message, received = [], ...news }) {
  expectMessageWithin(SILENCE_MS);
  for (const id of received) unconfirmed.delete(id);
  receive(news, "open");
  if (message) toast(say(message));
}

function receive(news, link) {
  const earlier = isLinked() ? clockOffsets : [];
  clockOffsets = [news.live.time - performance.now() / 1000, ...earlier].slice(0, CLOCK_SAMPLES);
  if (!isLinked()) tokenAccepted();
  update(state.link === link ? news : { ...news, link });
}

// A browser can take minutes to notice that the Wi-Fi has gone.
function expectMessageWithin(milliseconds) {
  clearTimeout(watchdog);
  watchdog = setTimeout(drop, milliseconds);
}

function drop() {
  clearTimeout(watchdog);
  socket.onmessage = socket.onclose = null;
  socket.close();
  if (state.link === "open") update({ link: "lost" });
  setTimeout(connect, RETRY_MS);
}

async function keepPolling() {
  if (state.link !== "open") await poll().catch(() => state.link === "open" || update({ link: "lost" }));
  if (state.link !== "refused") setTimeout(keepPolling, POLL_MS);
}

// This also finds a wrong token: a WebSocket does not tell why it was refused.
async function poll() {
  const answer = await request("state");
  if (answer.status === 401) return tokenRefused() || update({ link: "refused" });
  const read = (response) => (response.ok ? response.json() : Promise.reject(response));
  const both = await read(answer);
  const field = isLinked() ? {} : { field: await request("field").then(read) };
  if (state.link !== "open") receive({ ...field, match: both, live: both }, "polling");
}
