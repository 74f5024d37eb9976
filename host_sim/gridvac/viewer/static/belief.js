// The selected robot's own map, laid over the place of the true room.

import { beginRoom, drawBelievedPlace, drawDock, drawTruePlace, fillCells, hatch } from "./canvas.js";
import { drawDirt, markSize } from "./room.js";

const TERRAIN = 0x03; // unknown, wall, floor that it has seen, floor that it has been on
const DIRTY = 0x04;

/** The least rectangle of whole cells round some points. */
class Bounds {
  left = Infinity;
  top = Infinity;
  right = -Infinity;
  bottom = -Infinity;

  add(x, y) {
    this.left = Math.min(this.left, Math.floor(x));
    this.top = Math.min(this.top, Math.floor(y));
    this.right = Math.max(this.right, Math.floor(x) + 1);
    this.bottom = Math.max(this.bottom, Math.floor(y) + 1);
  }

  get size() {
    return [Math.max(this.right - this.left, 0), Math.max(this.bottom - this.top, 0)];
  }
}

export function drawBelief(canvas, recording, robot, frame) {
  const turn = recording.turnOf(robot);
  if (!turn?.belief?.at) return beginRoom(canvas, recording.width, recording.height);
  const [xx, xy, yx, yy, east, south] = recording.beliefCanvas.transform;
  const roomX = (x, y) => xx * (x + 0.5) + yx * (y + 0.5) + east;
  const roomY = (x, y) => xy * (x + 0.5) + yy * (y + 0.5) + south;
  const inRoom = ([x, y]) => [roomX(x, y), roomY(x, y)];
  const atTheEnd = recording.isLast(frame) ? recording.last?.believed[robot] : null;
  const [believed, truly] = [atTheEnd ?? inRoom(turn.belief.at), truePlace(recording, robot, frame)];

  // The view is the room's, unless the map or the believed place lies outside that.
  const [view, known, map] = [new Bounds(), new Bounds(), recording.maps[robot]];
  for (const point of [[0, 0], [recording.width - 1, recording.height - 1], believed]) view.add(...point);
  map.forEachKnown((x, y) => {
    known.add(x, y);
    view.add(roomX(x, y), roomY(x, y));
  });
  const { pen, cellPx } = beginRoom(canvas, ...view.size);
  pen.translate(-view.left, -view.top);
  hatch(pen, 0, 0, recording.width, recording.height, 8 / cellPx);

  const [width, height] = known.size;
  if (width) {
    const cells = new Uint8Array(width * height);
    map.forEachKnown((x, y, value) => (cells[(y - known.top) * width + x - known.left] = value));
    pen.save();
    // In one step, as a canvas's own matrix is too coarse for such large coordinates.
    pen.transform(xx, xy, yx, yy, ...inRoom([known.left - 0.5, known.top - 0.5]));
    fillCells(pen, width, height, [null, "wall", "floor", "visited"], (index) => cells[index] & TERRAIN);
    drawDirt(pen, width, (index) => (cells[index] & DIRTY ? 1 : 0), cells.length, cellPx > 8);
    pen.restore();
  }

  if (turn.belief.dock) drawDock(pen, ...inRoom(turn.belief.dock), markSize(cellPx, 0.96));
  drawBelievedPlace(pen, ...believed, markSize(cellPx));
  const isStale = turn.frame !== frame && !atTheEnd;
  const isMisplaced = Math.hypot(believed[0] - truly[0], believed[1] - truly[1]) > 0.7;
  if (isMisplaced && !isStale) drawTruePlace(pen, ...truly, markSize(cellPx));
}

function truePlace(recording, robot, frame) {
  const { ground } = recording.header;
  if (!ground) return recording.placeOf(recording.cell.shown[robot]).map((cells) => cells + 0.5);
  const point = recording.path[(recording.motions[frame] ?? recording.motions.at(-1)).points - 1];
  return [point[0] / ground.cell_mm, point[1] / ground.cell_mm];
}
