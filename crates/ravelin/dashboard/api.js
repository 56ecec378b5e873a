// What the server says, and how often it is asked. All the scripts share one scope.

/**
 * @typedef {{ x: number, z: number }} Point
 * @typedef {Point & { name: string, yaw_deg: number, health: number, level: number,
 *   rtt_ms: number }} Player
 * @typedef {{ tick_ms: number, worst_ms: number, bytes_out: number, bytes_in: number }} Second
 * @typedef {{ number: number, from: string | null, text: string }} ChatLine
 * @typedef {object} State
 * @property {string} world
 * @property {number} capacity
 * @property {boolean} overloaded
 * @property {string | null} trouble
 * @property {number | null} save_age_s
 * @property {Record<string, number>} counts
 * @property {Second[]} history
 * @property {Player[]} players
 * @property {(Point & { kind: string })[]} monsters
 * @property {(Point & { half_m: number })[]} claims
 * @property {ChatLine[]} chat
 * @typedef {{ heights_cm: number[], dug_cm: number[], built: [number, number, string][] }} TileData
 * @typedef {Point & { step: number }} TileId
 * @typedef {TileId & { data: TileData, image: HTMLCanvasElement, loadedAt: number }} Tile
 */

const WORLD_HALF_M = 4096;
const TILE_CELLS = 64;
const MAX_TILES_IN_VIEW = 30;
const MAX_TILES_KEPT = 120;
const TOKEN = new URLSearchParams(location.search).get("token") ?? "";

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(path: string, body?: object) => Promise<any>} */
const request = async (path, body) => {
  const reply = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${TOKEN}`, "Content-Type": "application/json" },
    body: body && JSON.stringify(body),
    cache: "no-store",
    signal: AbortSignal.timeout(body ? 60_000 : 8000),
  }).catch(() => {
    throw new Error("the server does not answer");
  });
  if (reply.status === 401) throw new Error("token refused; open the address the server printed");
  if (!reply.ok) throw new Error(`the server answered with status ${reply.status}`);
  return reply.json();
};

const api = {
  /** @type {() => Promise<State>} */
  state: () => request("api/state"),
  /** @type {(id: TileId) => Promise<TileData>} */
  tile: ({ x, z, step }) => request(`api/tile?x=${x}&z=${z}&step=${step}`),
  /** @type {(line: string) => Promise<{ ok: boolean, text: string }>} */
  command: (line) => request("api/command", { line }),
};

/** Keeps the tiles in view fresh. Each costs the server's tick time, so it asks for one at once. */
class Tiles {
  /** Least recently loaded first. @type {Map<string, Tile>} */
  kept = new Map();
  /** Nearest the centre first. @type {TileId[]} */
  wanted = [];

  /** @param {TileId} id */
  static key({ x, z, step }) {
    return `${step}/${x}/${z}`;
  }

  /** @param {Point} centre @param {number} width @param {number} height In metres. */
  look(centre, width, height) {
    let step = 1;
    const [across, down] = [width, height].map((it) => Math.min(it, 2 * WORLD_HALF_M));
    const count = (size = step * TILE_CELLS) => (across / size + 1) * (down / size + 1);
    while (step < 128 && count() > MAX_TILES_IN_VIEW) step *= 2;
    const size = step * TILE_CELLS;
    const index = (/** @type {number} */ metres) =>
      Math.floor(clamp(metres, -WORLD_HALF_M, WORLD_HALF_M - 1) / size);
    this.wanted = [];
    for (let z = index(centre.z - height / 2); z <= index(centre.z + height / 2); z++) {
      for (let x = index(centre.x - width / 2); x <= index(centre.x + width / 2); x++) {
        this.wanted.push({ x, z, step });
      }
    }
    const distance = (/** @type {TileId} */ { x, z }) =>
      Math.hypot((x + 0.5) * size - centre.x, (z + 0.5) * size - centre.z);
    this.wanted.sort((a, b) => distance(a) - distance(b));
  }

  /** In drawing order. Until the view is complete, tiles of other steps lie under its gaps. */
  visible() {
    const loaded = this.wanted.flatMap((id) => this.kept.get(Tiles.key(id)) ?? []);
    if (loaded.length === this.wanted.length) return loaded;
    const others = [...this.kept.values()].filter((tile) => tile.step !== this.wanted[0].step);
    return [...others.sort((a, b) => b.step - a.step), ...loaded];
  }

  /** @param {(data: TileData, step: number) => HTMLCanvasElement} paint @param {() => void} show */
  async run(paint, show) {
    const loadedAt = (/** @type {TileId} */ id) => this.kept.get(Tiles.key(id))?.loadedAt ?? 0;
    for (;;) {
      const [id] = [...this.wanted].sort((a, b) => loadedAt(a) - loadedAt(b));
      if (id && !document.hidden) {
        // The header reports a lost connection; here it is enough to slow down.
        const data = await api.tile(id).catch(() => pause(1000).then(() => null));
        if (data && this.keep(id, data, paint)) show();
      }
      await pause(!document.hidden && this.wanted.some((it) => !loadedAt(it)) ? 20 : 250);
    }
  }

  /**
   * Returns whether anything changed.
   * @param {TileId} id @param {TileData} data @param {Parameters<Tiles["run"]>[0]} paint
   */
  keep(id, data, paint) {
    const key = Tiles.key(id);
    const old = this.kept.get(key);
    const sameGround = old?.data.heights_cm.every((height, i) => height === data.heights_cm[i]);
    const image = old && sameGround ? old.image : paint(data, id.step);
    this.kept.delete(key);
    this.kept.set(key, { ...id, data, image, loadedAt: performance.now() });
    const [oldest] = this.kept.keys();
    if (this.kept.size > MAX_TILES_KEPT) this.kept.delete(oldest);
    return !sameGround || String(old?.data.built) !== String(data.built);
  }
}
