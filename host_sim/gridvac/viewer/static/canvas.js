// Sharp canvases in the theme's colours, and the marks that the views share.
// Each mark has its own shape, so none is told apart by colour alone.

const COLOURS = "card line text quiet accent on-accent wall floor visited unreached carpet threshold unknown hatch trail dirt dock robot other believed keep-out";
export const TURN = 2 * Math.PI;
export const colour = {};

export function readColours() {
  const style = getComputedStyle(document.documentElement);
  for (const name of COLOURS.split(" ")) colour[name] = style.getPropertyValue(`--${name}`).trim();
}

/** Clears it, and gives a context that draws in CSS pixels. */
export function begin(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const pixels = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== pixels[0] || canvas.height !== pixels[1]) [canvas.width, canvas.height] = pixels;
  const pen = canvas.getContext("2d");
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.lineCap = pen.lineJoin = "round";
  return { pen, width, height };
}

/** Where a room lies in the middle of a canvas. `cellPx` is whole where that wastes little. */
export function fit(canvas, columns, rows) {
  const most = Math.min(canvas.clientWidth / columns, canvas.clientHeight / rows, 120);
  const cellPx = most >= 8 ? Math.floor(most) : most;
  const left = Math.round((canvas.clientWidth - cellPx * columns) / 2);
  return { cellPx, left, top: Math.round((canvas.clientHeight - cellPx * rows) / 2) };
}

/** Clears it, and gives a context that draws in cells. */
export function beginRoom(canvas, columns, rows) {
  const { pen } = begin(canvas);
  const { cellPx, left, top } = fit(canvas, columns, rows);
  pen.translate(left, top);
  pen.scale(cellPx, cellPx);
  return { pen, cellPx };
}

const scratch = document.createElement("canvas");

function pixelOf(name) {
  if (!name) return 0;
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour[name].slice(at, at + 2), 16));
  return new Uint32Array(Uint8Array.of(red, green, blue, 255).buffer)[0];
}

/** An image with a pixel for each cell, in the colour `names[kindOf(index)]`. */
export function cellImage(columns, rows, names, kindOf, canvas = scratch) {
  if (canvas.width !== columns || canvas.height !== rows) [canvas.width, canvas.height] = [columns, rows];
  const image = new ImageData(columns, rows);
  const pixels = new Uint32Array(image.data.buffer);
  const palette = names.map(pixelOf);
  for (let index = 0; index < pixels.length; index++) pixels[index] = palette[kindOf(index)];
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

export function fillCells(pen, columns, rows, names, kindOf) {
  pen.imageSmoothingEnabled = pen.getTransform().a < 1 && pen.getTransform().b === 0;
  pen.drawImage(cellImage(columns, rows, names, kindOf), 0, 0);
}

export function stroke(pen, name, width, trace, dash = []) {
  pen.beginPath();
  trace();
  Object.assign(pen, { strokeStyle: colour[name], lineWidth: width });
  pen.setLineDash(dash);
  pen.stroke();
}

export function fill(pen, name, trace) {
  pen.beginPath();
  trace();
  pen.fillStyle = colour[name];
  pen.fill();
}

export function line(pen, x, y, toX, toY) {
  pen.moveTo(x, y);
  pen.lineTo(toX, toY);
}

export function tracePath(pen, path, first, end) {
  for (let at = first; at < Math.min(end, path.length); at++) pen.lineTo(path[at][0], path[at][1]);
}

export function circle(pen, x, y, radius) {
  pen.moveTo(x + radius, y);
  pen.arc(x, y, radius, 0, TURN);
}

/** Stippled, so that the floor's shade shows through. */
export function drawCarpet(pen, left, top, width, height, gap) {
  stroke(pen, "carpet", gap / 8, () => pen.rect(left, top, width, height));
  stroke(pen, "carpet", gap / 4, () => {
    for (let y = top + gap / 2; y < top + height; y += gap) line(pen, left + gap / 2, y, left + width, y);
  }, [0, gap]);
}

/** A see-through rectangle with an outline. `box` is its left, top, width and height. */
function tint(pen, name, alpha, box, lineWidth, dash = []) {
  pen.globalAlpha = alpha;
  fill(pen, name, () => pen.rect(...box));
  pen.globalAlpha = 1;
  stroke(pen, name, lineWidth, () => pen.rect(...box), dash);
}

export function drawThreshold(pen, left, top, width, height, lineWidth) {
  tint(pen, "threshold", 0.35, [left, top, width, height], lineWidth);
}

export function drawRoomArea(pen, box, lineWidth) {
  tint(pen, "accent", 0.13, box, lineWidth);
}

export function drawMargin(pen, box, lineWidth) {
  tint(pen, "keep-out", 0.08, box, lineWidth, [2 * lineWidth, 3 * lineWidth]);
}

export function drawKeepOut(pen, box, lineWidth) {
  const [left, top, width, height] = box;
  tint(pen, "keep-out", 0.25, box, lineWidth);
  stroke(pen, "keep-out", lineWidth / 2, () => {
    line(pen, left, top, left + width, top + height);
    line(pen, left, top + height, left + width, top);
  });
}

export function drawVirtualWall(pen, x, y, toX, toY, lineWidth) {
  stroke(pen, "threshold", lineWidth, () => line(pen, x, y, toX, toY), [3 * lineWidth, 2 * lineWidth]);
  fill(pen, "threshold", () => circle(pen, x, y, 2 * lineWidth));
}

export function hatch(pen, left, top, width, height, gap) {
  pen.save();
  fill(pen, "unknown", () => pen.rect(left, top, width, height));
  pen.clip();
  stroke(pen, "hatch", gap / 8, () => {
    for (let x = left - height; x < left + width; x += gap) line(pen, x, top + height, x + height, top);
  });
  pen.restore();
}

// As the pips on a die, for one to nine units. Each digit is a place in a 3×3 grid, row by row.
const PIPS = ["4", "26", "246", "0268", "02468", "023568", "0234568", "01235678", "012345678"];

/** Adds to the current path. */
export function traceDirt(pen, x, y, units) {
  for (const pip of PIPS[Math.min(units, 9) - 1]) {
    circle(pen, x + 0.25 + 0.25 * (pip % 3), y + 0.25 + 0.25 * Math.floor(pip / 3), units === 1 ? 0.16 : 0.105);
  }
}

/** Draws a mark of size 1 round the origin, at a place and size. */
function mark(pen, x, y, size, draw) {
  pen.save();
  pen.translate(x, y);
  pen.scale(size, size);
  draw();
  pen.restore();
}

const BOLT = new Path2D("M.08-.34-.2.06H-.02L-.08.34.2-.06H.02Z");

export function drawDock(pen, x, y, size) {
  mark(pen, x, y, size, () => {
    fill(pen, "dock", () => pen.roundRect(-0.5, -0.5, 1, 1, 0.15));
    pen.fillStyle = colour["on-accent"];
    pen.fill(BOLT);
  });
}

/** In a corner, for a dock that is hidden by a robot of this size. */
export function drawCoveredDock(pen, x, y, robotSize) {
  drawDock(pen, x + 0.38 * robotSize, y - 0.38 * robotSize, 0.55 * robotSize);
}

/** `angle` is clockwise from east. */
export function drawRobot(pen, x, y, size, { angle = null, label = "", name = "robot", isRinged = false }) {
  mark(pen, x, y, size, () => {
    if (isRinged) stroke(pen, "text", 0.12, () => circle(pen, 0, 0, 0.64));
    fill(pen, name, () => circle(pen, 0, 0, 0.5));
    pen.strokeStyle = colour.card;
    pen.lineWidth = 0.05;
    pen.stroke();
    if (angle !== null) stroke(pen, "on-accent", 0.07, () => pen.arc(0, 0, 0.36, angle - 0.7, angle + 0.7));
    pen.scale(0.01, 0.01); // browsers have a least size for text
    Object.assign(pen, { font: "bold 50px sans-serif", textAlign: "center", fillStyle: colour["on-accent"] });
    pen.fillText(label, 0, 18);
  });
}

export function drawBelievedPlace(pen, x, y, size) {
  mark(pen, x, y, size, () => {
    const diamond = () => [[0, -0.55], [0.55, 0], [0, 0.55], [-0.55, 0]].forEach((corner) => pen.lineTo(...corner));
    fill(pen, "believed", diamond);
    fill(pen, "on-accent", () => circle(pen, 0, 0, 0.13));
  });
}

export function drawTruePlace(pen, x, y, size) {
  mark(pen, x, y, size, () => stroke(pen, "robot", 0.13, () => circle(pen, 0, 0, 0.43)));
}
