// Joins the page to the server. Whatever the server sends is set as text, never as HTML.

const MAX_ROWS = 200;
const MAX_LOG_LINES = 300;

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const canvasById = (/** @type {string} */ id) => /** @type {HTMLCanvasElement} */ (byId(id));
const inputById = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));

/** Leaves unchanged text alone, so that a selection in it survives. */
const setText = (/** @type {Element} */ element, /** @type {string} */ text) => {
  if (element.textContent !== text) element.textContent = text;
};

/** @type {State | null} */
let latest = null;
/** The player whom the map stays centred on. @type {string | null} */
let followed = null;
/** @type {View} */
const view = { x: 0, z: 0, scale: 1, width: 0, height: 0 };
const tiles = new Tiles();
const markers = canvasById("markers");
let framePending = false;

function showMap() {
  if (framePending) return;
  framePending = true;
  requestAnimationFrame(() => {
    framePending = false;
    const { x, z } = latest?.players.find((it) => it.name === followed) ?? view;
    view.x = clamp(x, -WORLD_HALF_M, WORLD_HALF_M);
    view.z = clamp(z, -WORLD_HALF_M, WORLD_HALF_M);
    [view.width, view.height] = [markers.clientWidth, markers.clientHeight];
    tiles.look(view, view.width / view.scale, view.height / view.scale);
    drawGround(canvasById("ground"), view, tiles.visible());
    if (latest) drawMarkers(markers, view, latest, followed);
    const centre = followed === null ? "Centre" : `Following ${followed}`;
    setText(byId("place"), `${centre} · x ${Math.round(view.x)} · z ${Math.round(view.z)}`);
  });
}

/** Keeps still the point that is `right` and `down` pixels from the centre. */
function zoom(/** @type {number} */ factor, right = 0, down = 0) {
  const scale = clamp(view.scale * factor, view.height / (2.2 * WORLD_HALF_M), 16);
  view.x += right / view.scale - right / scale;
  view.z += down / view.scale - down / scale;
  view.scale = scale;
  showMap();
}

function follow(/** @type {string | null} */ name) {
  if (followed !== name) {
    followed = name;
    showPlayers();
  }
  showMap();
}

function goHome() {
  Object.assign(view, { x: 0, z: 0, scale: Math.max(markers.clientWidth, 1) / HOME_WIDTH_M });
  follow(null);
}

markers.onpointerdown = (down) => {
  let last = down;
  markers.setPointerCapture(down.pointerId);
  markers.onpointermove = (move) => {
    if (move.pointerId !== down.pointerId || !markers.hasPointerCapture(move.pointerId)) return;
    view.x -= (move.clientX - last.clientX) / view.scale;
    view.z -= (move.clientY - last.clientY) / view.scale;
    last = move;
    follow(null);
  };
};
markers.onwheel = (event) => {
  event.preventDefault();
  const pixels = clamp(event.deltaY * (event.deltaMode ? 30 : 1), -300, 300);
  zoom(2 ** (-pixels / 300), event.offsetX - view.width / 2, event.offsetY - view.height / 2);
};
byId("zoom-in").onclick = () => zoom(2);
byId("zoom-out").onclick = () => zoom(0.5);
byId("home").onclick = goHome;

const byName = new Intl.Collator(undefined, { numeric: true }).compare;

/** Reuses its rows, or an update would swallow a click or the keyboard's focus. */
function showPlayers() {
  const [list, sought] = [byId("players"), inputById("find").value.toLowerCase()];
  const found = (latest?.players ?? []).filter((it) => it.name.toLowerCase().includes(sought));
  const shown = found.sort((a, b) => byName(a.name, b.name)).slice(0, MAX_ROWS);
  while (list.children.length > shown.length) list.lastChild?.remove();
  for (const [i, { name, level, health, rtt_ms }] of shown.entries()) {
    const row = list.querySelectorAll("button")[i] ?? document.createElement("button");
    if (!row.isConnected) list.append(row);
    row.className = "row";
    row.onclick = () => follow(name === followed ? null : name);
    row.setAttribute("aria-pressed", String(name === followed));
    const cells = [name, `${level}`, `${Math.ceil(health)}`, `${Math.round(rtt_ms)} ms`];
    for (const [column, text] of cells.entries()) {
      setText(row.children[column] ?? row.appendChild(document.createElement("span")), text);
    }
  }
  byId("unlisted").hidden = found.length === shown.length;
  setText(byId("unlisted"), `and ${found.length - shown.length} more`);
}
byId("find").oninput = showPlayers;

/** @type {(log: HTMLElement, lead: string, text: string, kind: string) => void} */
function addLine(log, lead, text, kind) {
  const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 24;
  const line = log.appendChild(document.createElement("li"));
  line.className = kind;
  line.appendChild(document.createElement("b")).textContent = lead;
  line.appendChild(document.createElement("span")).textContent = text;
  if (log.children.length > MAX_LOG_LINES) log.firstChild?.remove();
  if (atEnd) log.scrollTop = log.scrollHeight;
}

let lastHeard = -1;

function showState(/** @type {State} */ state) {
  latest = state;
  document.title = `${state.world} · Ravelin`;
  setText(byId("world"), state.world);
  setText(byId("population"), `${state.players.length} / ${state.capacity}`);
  for (const name of ["pieces", "items", "monsters", "props", "chunks"]) {
    setText(byId(`count-${name}`), state.counts[name].toLocaleString("en"));
  }
  setText(byId("save-age"), state.save_age_s === null ? "–" : `${state.save_age_s.toFixed(1)} s`);
  const now = state.history.at(-1) ?? { tick_ms: 0, worst_ms: 0, bytes_out: 0, bytes_in: 0 };
  setText(byId("tick-mean"), `mean ${timeText(now.tick_ms)}`);
  setText(byId("tick-worst"), `worst ${timeText(now.worst_ms)}`);
  setText(byId("bytes-out"), `out ${rateText(now.bytes_out)}`);
  setText(byId("bytes-in"), `in ${rateText(now.bytes_in)}`);
  drawTicks(canvasById("tick-chart"), state.history);
  drawTraffic(canvasById("traffic-chart"), state.history);
  for (const { number, from, text } of state.chat.filter((it) => it.number > lastHeard)) {
    addLine(byId("chat"), from ?? "Server", text, from === null ? "server" : "");
    lastHeard = number;
  }
  if (!state.players.some((it) => it.name === followed)) followed = null;
  showPlayers();
  showMap();
}

async function poll() {
  let warnings = [];
  try {
    const state = await api.state();
    showState(state);
    warnings = [state.overloaded && "Overloaded: the server cannot keep up", state.trouble];
    document.body.className = "";
  } catch (error) {
    warnings = [`Connection lost: ${error instanceof Error ? error.message : error}`];
    document.body.className = "stale";
  }
  const warning = warnings.filter(Boolean).join(" · ");
  setText(byId("warning"), warning);
  byId("warning").hidden = !warning;
  byId("live").hidden = document.body.className === "stale";
  setTimeout(poll, 1000);
}

/** Earlier commands, and last the one being written. */
const typed = [""];
let recalled = 0;
const commandLine = inputById("line");

commandLine.onkeydown = (event) => {
  if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
  event.preventDefault();
  if (recalled === typed.length - 1) typed[recalled] = commandLine.value;
  recalled = clamp(recalled + (event.key === "ArrowUp" ? -1 : 1), 0, typed.length - 1);
  commandLine.value = typed[recalled];
};
byId("prompt").onsubmit = async (event) => {
  event.preventDefault();
  const line = commandLine.value.trim();
  if (!line) return;
  if (typed.at(-2) !== line) typed.splice(-1, 0, line);
  recalled = typed.length - 1;
  commandLine.value = "";
  const { ok, text } = await api.command(line).catch((it) => ({ ok: false, text: it.message }));
  addLine(byId("answers"), line, text, ok ? "" : "refused");
  byId("answers").scrollTop = byId("answers").scrollHeight;
};

new ResizeObserver(showMap).observe(markers);
goHome();
tiles.run(paintTile, showMap);
poll();
