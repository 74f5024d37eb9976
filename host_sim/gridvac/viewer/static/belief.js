// The selected robot's own map, laid over the place of the true room.

import { beginRoom, drawBelievedPlace, drawDock, drawTruePlace, fillCells, fit, hatch } from "./canvas.js";
import { drawDirt, markSize } from "./room.js";

const TERRAIN = 0x03; // unknown, wall, floor that it has seen, floor that it has been on
const DIRTY = 0x04;

export function drawBelief(canvas, recording, robot, frame) {
  const { pen, cellPx } = beginRoom(canvas, recording.width, recording.height);
  const belief = recording.turnOf(robot)?.belief;
  if (!belief?.at) return;
  hatch(pen, 0, 0, recording.width, recording.height, 8 / cellPx);

  const { width, height, transform } = recording.beliefCanvas;
  const cells = recording.maps[robot].shown;
  pen.save();
  pen.transform(...transform);
  fillCells(pen, width, height, [null, "wall", "floor", "visited"], (index) => cells[index] & TERRAIN);
  drawDirt(pen, width, (index) => (cells[index] & DIRTY ? 1 : 0), cells.length, cellPx > 8);
  pen.restore();

  const inRoom = ([x, y]) => {
    const point = new DOMMatrix(transform).transformPoint({ x: x + 0.5, y: y + 0.5 });
    return [point.x, point.y];
  };
  const [believed, truly] = [inRoom(belief.at), truePlace(recording, robot, frame)];
  if (belief.dock) drawDock(pen, ...inRoom(belief.dock), markSize(cellPx, 0.96));
  drawBelievedPlace(pen, ...inSight(canvas, recording, believed), markSize(cellPx));
  const isStale = recording.turnOf(robot).frame !== frame;
  const isMisplaced = Math.hypot(believed[0] - truly[0], believed[1] - truly[1]) > 0.7;
  if (isMisplaced && !isStale) drawTruePlace(pen, ...truly, markSize(cellPx));
}

/** Keeps a place on the canvas, as a lost robot may think that it is far outside the room. */
function inSight(canvas, { width, height }, [x, y]) {
  const { cellPx, left, top } = fit(canvas, width, height);
  const clamp = (at, cells, marginPx) => Math.max(0.5 - marginPx / cellPx, Math.min(at, cells - 0.5 + marginPx / cellPx));
  return [clamp(x, width, left), clamp(y, height, top)];
}

function truePlace(recording, robot, frame) {
  const { ground } = recording.header;
  if (!ground) return recording.placeOf(recording.cell.shown[robot]).map((cells) => cells + 0.5);
  const point = recording.path[(recording.motions[frame] ?? recording.motions.at(-1)).points - 1];
  return [point[0] / ground.cell_mm, point[1] / ground.cell_mm];
}
