// Paints a tile's terrain: its height, slopes, contours and craters.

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
const WATER = [38, 96, 140];

/** @type {(from: number[], to: number[], share: number) => number[]} */
const mix = (from, to, share) =>
  from.map((start, i) => start + (to[i] - start) * clamp(share, 0, 1));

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
    const onContour = clamp(1 - offContour / ((steepness * step) / 4 + 1e-6), 0, 1);
    // A plain that lies at a contour's height would otherwise be one dark blot.
    const contour = step > 8 ? 0 : onContour * clamp(steepness * 50, 0, 1);
    const shade = light * (1 - 0.2 * contour * (1 - earth)) * clamp(1 + dug * 0.06, 0.6, 1);
    const depth = (tile.water_m ?? -Infinity) - height;
    const wet = depth > 0 ? clamp(0.6 + depth / 10, 0, 1) : 0;
    for (let k = 0; k < 3; k++) {
      const ground = (blend[k] + (EARTH[k] - blend[k]) * earth) * shade;
      pixels.data[pixel * 4 + k] = ground + (WATER[k] - ground) * wet;
    }
    pixels.data[pixel * 4 + 3] = 255;
  }
  const image = Object.assign(document.createElement("canvas"), { width: side, height: side });
  image.getContext("2d")?.putImageData(pixels, 0, 0);
  return image;
};
