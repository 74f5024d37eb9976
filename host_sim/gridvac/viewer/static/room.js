// The true room on the grid.

import { beginRoom, circle, colour, drawCoveredDock, drawDock, drawRobot, fill, fillCells, line, stroke, traceDirt, TURN } from "./canvas.js";
import { VISITED } from "./recording.js";

const DETAIL_PX = 9; // in a smaller cell, pips and trails would be a blur
const STEPS = [[0, -1], [1, 0], [0, 1], [-1, 0]];

/** So that a mark can still be seen on a large map. In cells. */
export const markSize = (cellPx, share = 0.9) => Math.max(share, (15 * share) / cellPx);

/** `room` has width, height, walls, dirt, trail, dock and robots. */
export function drawRoom(canvas, room) {
  const { width, height, walls, dirt, trail } = room;
  const { pen, cellPx } = beginRoom(canvas, width, height);
  const detailed = cellPx >= DETAIL_PX;
  const kindOf = (index) => (walls[index] ? 1 : trail[index] & VISITED ? 2 : 0);
  fillCells(pen, width, height, ["floor", "wall", "visited"], kindOf);
  if (detailed) {
    drawGrid(pen, width, height, cellPx);
    stroke(pen, "trail", Math.min(0.1, 3 / cellPx), () => traceTrail(pen, room));
  }
  drawDirt(pen, width, (index) => (walls[index] ? 0 : dirt[index]), dirt.length, detailed);
  if (room.dock) drawDock(pen, room.dock[0] + 0.5, room.dock[1] + 0.5, markSize(cellPx, 0.96));
  const size = markSize(cellPx, cellPx < 24 ? 1.1 : 0.86);
  for (const robot of room.robots) drawRobot(pen, robot.x + 0.5, robot.y + 0.5, size, robot);
  const hidesDock = ({ x, y }) => Math.hypot(x - room.dock[0], y - room.dock[1]) < size / 2;
  if (room.dock && room.robots.some(hidesDock)) drawCoveredDock(pen, room.dock[0] + 0.5, room.dock[1] + 0.5, size);
  if (cellPx >= 2 * DETAIL_PX) for (const { x, y } of room.robots) drawCoveredDirt(pen, x, y, dirt[y * width + x]);
}

/** In a corner of the cell, as a robot that stands on dirt hides it. */
function drawCoveredDirt(pen, x, y, units) {
  if (!units || !Number.isInteger(x) || !Number.isInteger(y)) return;
  pen.save();
  pen.transform(0.4, 0, 0, 0.4, x, y + 0.6);
  fill(pen, "floor", () => circle(pen, 0.5, 0.5, 0.5));
  fill(pen, "dirt", () => (units === 1 ? circle(pen, 0.5, 0.5, 0.3) : traceDirt(pen, 0, 0, units)));
  pen.restore();
}

function drawGrid(pen, width, height, cellPx) {
  pen.globalAlpha = 0.25;
  stroke(pen, "wall", 0.6 / cellPx, () => {
    for (let x = 0; x <= width; x++) line(pen, x, 0, x, height);
    for (let y = 0; y <= height; y++) line(pen, 0, y, width, y);
  });
  pen.globalAlpha = 1;
}

export function drawDirt(pen, width, unitsOf, cells, detailed) {
  pen.fillStyle = colour.dirt;
  for (let index = 0; index < cells; index++) {
    const units = unitsOf(index);
    if (!units) continue;
    const [x, y] = [index % width, Math.floor(index / width)];
    if (detailed) fill(pen, "dirt", () => traceDirt(pen, x, y, units));
    else pen.fillRect(x + 0.25, y + 0.25, 0.5, 0.5);
  }
}

function traceTrail(pen, { width, trail }) {
  trail.forEach((moves, index) => {
    const [x, y] = [(index % width) + 0.5, Math.floor(index / width) + 0.5];
    STEPS.forEach(([east, south], move) => {
      if ((moves >> move) & 1) line(pen, x, y, x + east, y + south);
    });
  });
}

/** The shown frame. Between two frames, each robot is part of the way to its next cell. */
export function roomOf(recording, { frame, fraction }, selected) {
  const { width, height, header } = recording;
  const robots = header.agents.map((_, robot) => {
    const [x, y] = recording.placeOf(recording.cell.shown[robot]);
    const turn = recording.turnOf(robot);
    const [nextX, nextY] = turn?.frame === frame ? turn.at : [x, y];
    const heading = STEPS.findIndex(([east, south]) => fraction && east === nextX - x && south === nextY - y);
    return {
      x: x + fraction * (nextX - x),
      y: y + fraction * (nextY - y),
      angle: (((heading >= 0 ? heading : recording.heading.shown[robot]) - 1) * TURN) / 4,
      label: header.agents.length > 1 ? String(robot) : "",
      isRinged: robot === selected && header.agents.length > 1,
      name: robot === selected ? "robot" : "other",
    };
  });
  const [walls, dirt, trail] = [recording.walls.shown, recording.dirt.shown, recording.trail.shown];
  return { width, height, walls, dirt, trail, dock: header.dock, robots };
}
