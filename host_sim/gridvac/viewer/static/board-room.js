// The true room of a run with a board: the body, its true and believed paths, and the floor swept.

import { beginRoom, cellImage, colour, drawDock, drawRobot, hatch, stroke } from "./canvas.js";
import { drawDirt } from "./room.js";

const LEAST_SIDE_PIXELS = 1000;

export class BoardRoom {
  #image = document.createElement("canvas");
  #swept = document.createElement("canvas"); // kept, as so wide a line is slow to draw
  #sweptPoints = 0;

  /** Make a new one when the theme changes. */
  constructor(recording) {
    this.recording = recording;
    this.ground = recording.header.ground;
    const { pixels } = this.ground;
    const columns = pixels[0].length;
    const letters = pixels.join("");
    cellImage(columns, pixels.length, [null, "wall"], (index) => (letters[index] === "O" ? 1 : 0), this.#image);
    this.zoom = Math.ceil(LEAST_SIDE_PIXELS / Math.max(columns, pixels.length));
    [this.#swept.width, this.#swept.height] = [columns * this.zoom, pixels.length * this.zoom];
  }

  draw(canvas, { frame, fraction }) {
    const { recording, ground } = this;
    const { pen, cellPx } = beginRoom(canvas, recording.width, recording.height);
    const pxMm = ground.cell_mm / cellPx;
    const { points, angle } = this.#progress(frame, fraction);
    const extentMm = [this.#image.width * ground.pixel_mm, this.#image.height * ground.pixel_mm];
    this.#sweep(points);

    pen.save();
    pen.scale(1 / ground.cell_mm, 1 / ground.cell_mm);
    pen.fillStyle = colour.floor;
    pen.fillRect(0, 0, ...extentMm);
    pen.drawImage(this.#swept, 0, 0, ...extentMm);
    for (const [left, top, right, bottom] of ground.cliffs) hatch(pen, left, top, right - left, bottom - top, 8 * pxMm);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(this.#image, 0, 0, ...extentMm);
    stroke(pen, "trail", pxMm, () => trace(pen, recording.path, 0, points));
    stroke(pen, "believed", pxMm, () => trace(pen, recording.believedPath, 0, frame), [3 * pxMm, 4 * pxMm]);
    pen.restore();

    drawDirt(pen, recording.width, (index) => recording.dirt.shown[index], recording.dirt.shown.length, cellPx > 8);
    const inCells = (point) => [point[0] / ground.cell_mm, point[1] / ground.cell_mm];
    const size = (2 * ground.radius_mm) / ground.cell_mm;
    drawDock(pen, ...inCells(ground.docked), size);
    drawRobot(pen, ...inCells(recording.path[points - 1]), size, { angle });
  }

  #progress(frame, fraction) {
    const { motions, path } = this.recording;
    const now = motions[Math.min(frame, motions.length - 1)];
    const points = now.points + Math.floor(fraction * ((motions[frame + 1] ?? now).points - now.points));
    if (points === now.points) return { points, angle: -now.heading };
    const [before, here] = [path[points - 2], path[points - 1]];
    return { points, angle: Math.atan2(here[1] - before[1], here[0] - before[0]) };
  }

  #sweep(points) {
    const pen = this.#swept.getContext("2d");
    if (points < this.#sweptPoints || !this.#sweptPoints) {
      pen.reset();
      pen.scale(this.zoom / this.ground.pixel_mm, this.zoom / this.ground.pixel_mm);
      pen.lineCap = pen.lineJoin = "round";
      this.#sweptPoints = 0;
    }
    const first = Math.max(this.#sweptPoints - 1, 0);
    stroke(pen, "visited", 2 * this.ground.radius_mm, () => trace(pen, this.recording.path, first, points));
    this.#sweptPoints = points;
  }
}

function trace(pen, path, first, end) {
  for (let at = first; at < Math.min(end, path.length); at++) pen.lineTo(path[at][0], path[at][1]);
}
