// Draws the map: the ground and buildings on one canvas, and what moves on another above it.

const INK = "#0c1013";
const HOME_WIDTH_M = 400;
/** The ground's colour at -20 m, and every 20 m up. */
const HEIGHT_COLOURS = [
  [30, 66, 66],
  [48, 92, 70],
  [88, 120, 76],
  [132, 140, 98],
  [186, 188, 168],
];
const ROCK = [112, 116, 116];
const EARTH = [150, 89, 47];

/** @type {(from: number[], to: number[], share: number) => number[]} */
const mix = (from, to, share) => from.map((it, i) => it + (to[i] - it) * clamp(share, 0, 1));

/** Clears a canvas, and returns its pen, which counts in CSS pixels. */
const freshPen = (/** @type {HTMLCanvasElement} */ canvas) => {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  pen.lineJoin = "round";
  return pen;
};

/** Shades a tile at four pixels a sample, so that contours and rims stay sharp when enlarged. */
const paintTile = (/** @type {TileData} */ tile, /** @type {number} */ step) => {
  const [row, side, heights] = [TILE_CELLS + 1, TILE_CELLS * 4, tile.heights_cm];
  /** Extrapolated at a tile's edge, or its neighbour's light would not match. */
  const slope = (/** @type {number} */ i, /** @type {number} */ stride) => {
    const along = Math.floor(i / stride) % row;
    const inward = along === 0 ? 1 : along === TILE_CELLS ? -1 : 0;
    const at = (/** @type {number} */ offset) => heights[i + offset * stride] / (200 * step);
    return inward ? inward * (4 * at(inward) - 3 * at(0) - at(2 * inward)) : at(1) - at(-1);
  };
  const samples = heights.map((height, i) => {
    const [east, south] = [slope(i, 1), slope(i, row)];
    const steepness = Math.hypot(east, south);
    const level = clamp(height / 2000 + 1, 0, 3.999);
    const [low, high] = HEIGHT_COLOURS.slice(Math.floor(level));
    const colour = mix(mix(low, high, level % 1), ROCK, (steepness - 0.55) * 2);
    const light = 0.95 + 0.45 * Math.tanh(1.3 * (east + south)); // From the north-west.
    return [...colour, light, height / 100, tile.dug_cm[i] / 100, steepness];
  });
  const pixels = new ImageData(side, side);
  const contourGap = clamp(step * 2, 4, 20);
  const blend = new Float32Array(7);
  for (let pixel = 0; pixel < side * side; pixel++) {
    const [x, z] = [((pixel % side) + 0.5) / 4, (Math.floor(pixel / side) + 0.5) / 4];
    const [i, u, v] = [Math.floor(z) * row + Math.floor(x), x % 1, z % 1];
    for (let k = 0; k < blend.length; k++) {
      const north = samples[i][k] * (1 - u) + samples[i + 1][k] * u;
      blend[k] =
        north * (1 - v) + (samples[i + row][k] * (1 - u) + samples[i + row + 1][k] * u) * v;
    }
    const [light, height, dug, steepness] = [blend[3], blend[4], blend[5], blend[6]];
    const earth = clamp(Math.abs(dug) * 4 - 0.3, 0, 1);
    const offContour = Math.abs(height - Math.round(height / contourGap) * contourGap);
    const contour = step > 8 ? 0 : clamp(1 - offContour / ((steepness * step) / 4 + 1e-6), 0, 1);
    const shade = light * (1 - 0.2 * contour * (1 - earth)) * clamp(1 + dug * 0.06, 0.6, 1);
    for (let k = 0; k < 3; k++) {
      pixels.data[pixel * 4 + k] = (blend[k] + (EARTH[k] - blend[k]) * earth) * shade;
    }
    pixels.data[pixel * 4 + 3] = 255;
  }
  const image = Object.assign(document.createElement("canvas"), { width: side, height: side });
  image.getContext("2d")?.putImageData(pixels, 0, 0);
  return image;
};

/** @typedef {Point & { scale: number, width: number, height: number }} View Pixels a metre. */

/** Whole pixels, so that neighbouring tiles meet without a seam. */
const toScreen = (/** @type {View} */ view, /** @type {Point} */ { x, z }) => [
  Math.round((x - view.x) * view.scale + view.width / 2),
  Math.round((z - view.z) * view.scale + view.height / 2),
];

/** @type {(view: View, x: number, z: number, side: number) => [number, number, number, number]} */
const square = (view, x, z, side) => {
  const [left, top] = toScreen(view, { x, z });
  const [right, bottom] = toScreen(view, { x: x + side, z: z + side });
  return [left, top, Math.max(right - left, 1), Math.max(bottom - top, 1)];
};

/** @type {(canvas: HTMLCanvasElement, view: View, tiles: Tile[]) => void} */
const drawGround = (canvas, view, tiles) => {
  const pen = freshPen(canvas);
  pen.rect(...square(view, -WORLD_HALF_M, -WORLD_HALF_M, 2 * WORLD_HALF_M));
  pen.clip();
  for (const { x, z, step, image, data } of tiles) {
    const size = step * TILE_CELLS;
    pen.drawImage(image, ...square(view, x * size, z * size, size));
    const side = Math.max(4, step);
    pen.fillStyle = INK;
    for (const [west, north] of data.built) {
      const [left, top, width, height] = square(view, west, north, side);
      pen.fillRect(left - 1, top - 1, width + 3, height + 3);
    }
    for (const [west, north, colour] of data.built) {
      pen.fillStyle = colour;
      pen.fillRect(...square(view, west, north, side));
    }
  }
};

const ARROW = new Path2D("M0 -9L6.5 7L0 3.5L-6.5 7Z");
const DIAMOND = new Path2D("M0 -5L5 0L0 5L-5 0Z");

/** @type {(canvas: HTMLCanvasElement, view: View, state: State, followed: string | null) => void} */
const drawMarkers = (canvas, view, state, followed) => {
  const pen = freshPen(canvas);
  const inView = (/** @type {Point} */ { x, z }) =>
    Math.abs(x - view.x) * view.scale < view.width / 2 + 10 &&
    Math.abs(z - view.z) * view.scale < view.height / 2 + 10;
  /** @type {(at: Point, shape: Path2D, colour: string, degrees: number) => void} */
  const mark = (at, shape, colour, degrees) => {
    const [x, y] = toScreen(view, at);
    const size = clamp(0.5 + view.scale / 3, 0.5, 1);
    pen.save();
    pen.translate(x, y);
    pen.rotate((degrees * Math.PI) / 180);
    pen.scale(size, size);
    pen.fillStyle = colour;
    pen.stroke(shape);
    pen.fill(shape);
    pen.restore();
  };
  Object.assign(pen, { strokeStyle: "#ffe9a8", fillStyle: "#ffe9a812" });
  pen.setLineDash([5, 4]);
  for (const { x, z, half_m } of state.claims) {
    const [left, top, width, height] = square(view, x - half_m, z - half_m, 2 * half_m);
    pen.fillRect(left, top, width, height);
    pen.strokeRect(left + 0.5, top + 0.5, width, height);
  }
  pen.setLineDash([]);
  Object.assign(pen, { strokeStyle: INK, lineWidth: 3 });
  for (const monster of state.monsters.filter(inView)) mark(monster, DIAMOND, "#ff7ab8", 0);

  const players = state.players.filter(inView);
  players.sort((a, b) => Number(a.name === followed) - Number(b.name === followed));
  const colour = (/** @type {Player} */ { name }) => (name === followed ? "#f0b955" : "#fff");
  for (const player of players) mark(player, ARROW, colour(player), player.yaw_deg);
  // In a crowd, a name that would cover another is left out.
  /** @type {number[][]} */
  const labels = [];
  for (const player of players.reverse()) {
    const [x, y] = toScreen(view, player);
    const { width } = pen.measureText(player.name);
    if (labels.some(([a, b, w]) => Math.abs(b - y) < 14 && x < a + w && a < x + width)) continue;
    if (labels.push([x, y, width]) > 60) break;
    pen.fillStyle = colour(player);
    pen.strokeText(player.name, x + 11, y + 4);
    pen.fillText(player.name, x + 11, y + 4);
  }
  drawScale(pen, view);
};

/** @type {(pen: CanvasRenderingContext2D, view: View) => void} */
const drawScale = (pen, { scale, height }) => {
  const metres = roundUp(45 / scale);
  const length = Math.round(metres * scale);
  const label = metres < 1000 ? `${metres} m` : `${metres / 1000} km`;
  pen.fillStyle = `${INK}d9`;
  pen.beginPath();
  pen.roundRect(10, height - 36, length + pen.measureText(label).width + 28, 26, 6);
  pen.fill();
  pen.fillStyle = "#e4e9ec";
  pen.fillRect(20, height - 21, length, 2);
  for (const x of [20, 19 + length]) pen.fillRect(x, height - 27, 1, 6);
  pen.fillText(label, length + 28, height - 19);
};
