// What the server says, and how it is asked.

/**
 * @typedef {{ x: number, z: number }} Point
 * @typedef {Point & { name: string, yaw_deg: number, health: number, level: number,
 *   rtt_ms: number }} Player
 * @typedef {{ tick_ms: number, worst_ms: number, bytes_out: number, bytes_in: number }} Second
 * @typedef {{ number: number, from: string | null, text: string }} ChatLine
 * @typedef {{ ok: boolean, text: string }} Answer
 */

/**
 * @typedef {object} State
 * @property {string} world
 * @property {string} run_id Differs after each restart.
 * @property {number} capacity
 * @property {boolean} overloaded
 * @property {boolean} stopping
 * @property {string | null} trouble Why it cannot save.
 * @property {number} save_age_s
 * @property {Record<string, number>} counts
 * @property {Second[]} history
 * @property {Player[]} players Those who are connected.
 * @property {Player[]} lingering Characters whose players left in a fight.
 * @property {(Point & { kind: string })[]} monsters
 * @property {(Point & { half_m: number })[]} claims
 * @property {ChatLine[]} chat
 */

/**
 * @typedef {Point & { step: number }} TileId
 * @typedef {[x: number, z: number]} Corner
 * @typedef {{ kind: string, faces: { points: Corner[], tilt: Corner }[] }} Shape
 * @typedef {object} TileData
 * @property {number[]} heights_cm
 * @property {number[]} dug_cm
 * @property {number | null} water_m
 * @property {boolean} loading Whether props and items may still be missing.
 * @property {(Point & { shape: number, colour: number[] })[]} pieces Lowest first.
 * @property {Record<number, Shape>} shapes
 * @property {{ is_work: boolean, outlines: Corner[][] }[]} props
 * @property {Corner[]} placed_items
 * @property {(Point & { colour: number[] })[]} blocks From afar, in place of all those.
 */

const TOKEN = new URLSearchParams(location.search).get("token") ?? "";
const READ_TIMEOUT_MS = 8000;
const COMMAND_TIMEOUT_MS = 60_000;

/** @type {(path: string, body?: object) => Promise<any>} */
const request = async (path, body) => {
  const reply = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${TOKEN}`, "Content-Type": "application/json" },
    body: body && JSON.stringify(body),
    cache: "no-store",
    signal: AbortSignal.timeout(body ? COMMAND_TIMEOUT_MS : READ_TIMEOUT_MS),
  }).catch(() => {
    throw new Error("the server does not answer");
  });
  if (reply.status === 401) {
    throw new Error("the token is refused; `ravelin admin dashboard` prints the current link");
  }
  if (!reply.ok) throw new Error((await reply.text()) || `status ${reply.status}`);
  return reply.json();
};

const api = {
  /** @type {() => Promise<State>} */
  state: () => request("api/state"),
  /** @type {(id: TileId) => Promise<TileData>} */
  tile: ({ x, z, step }) => request(`api/tile?x=${x}&z=${z}&step=${step}`),
  /**
   * Never rejects. Each call is written to the audit log, so only a host's own act makes one.
   * @type {(line: string) => Promise<Answer>}
   */
  command: (line) =>
    request("api/command", { line }).catch((error) => ({
      ok: false,
      text: `It is not known whether that was done: ${error.message}`,
    })),
};
