// The true room of a run with a board: the body, its true and believed paths, and the floor covered.

import { beginRoom, cellImage, drawCarpet, drawCoveredDock, drawDock, drawRobot, drawThreshold, drawVirtualWall, fill, hatch, stroke, tracePath } from "./canvas.js";
import { CoveredFloor, SweptFloor, hasHead } from "./floor-shading.js";
import { drawDirt } from "./room.js";

export class BoardRoom {
  #image = document.createElement("canvas");
  #shading;

  /** Make a new one when the theme changes. */
  constructor(recording) {
    this.recording = recording;
    this.ground = recording.header.ground;
    const { pixels } = this.ground;
    const columns = pixels[0].length;
    const letters = pixels.join("");
    cellImage(columns, pixels.length, [null, "wall"], (index) => (letters[index] === "O" ? 1 : 0), this.#image);
    this.#shading = hasHead(this.ground) ? new CoveredFloor(recording) : new SweptFloor(recording);
  }

  /** What the legend must explain. */
  get marks() {
    const { carpets, thresholds, virtual_walls: beams } = this.ground;
    const areas = [carpets.length && "carpet", thresholds.length && "threshold", beams.length && "virtual wall"].filter(Boolean);
    return [...this.#shading.marks, ...areas, "true path", "believed path"];
  }

  draw(canvas, { frame, fraction }) {
    const { recording, ground } = this;
    const { pen, cellPx } = beginRoom(canvas, recording.width, recording.height);
    const pxMm = ground.cell_mm / cellPx;
    const { points, angle } = this.#progress(frame, fraction);
    const extentMm = [this.#image.width * ground.pixel_mm, this.#image.height * ground.pixel_mm];

    // An area may be given far larger than the map.
    const sized = ([left, top, right, bottom]) => [left, top, Math.min(right, extentMm[0]) - left, Math.min(bottom, extentMm[1]) - top];

    pen.save();
    pen.scale(1 / ground.cell_mm, 1 / ground.cell_mm);
    fill(pen, "floor", () => pen.rect(0, 0, ...extentMm));
    pen.clip();
    pen.imageSmoothingEnabled = false;
    pen.drawImage(this.#shading.imageAt(frame, points), 0, 0, ...extentMm);
    for (const corners of ground.carpets) drawCarpet(pen, ...sized(corners), 8 * pxMm);
    for (const corners of ground.thresholds) drawThreshold(pen, ...sized(corners), 1.5 * pxMm);
    for (const corners of ground.cliffs) hatch(pen, ...sized(corners), 8 * pxMm);
    for (const ends of ground.virtual_walls) drawVirtualWall(pen, ...ends, 2 * pxMm);
    pen.drawImage(this.#image, 0, 0, ...extentMm);
    stroke(pen, "trail", pxMm, () => tracePath(pen, recording.path, 0, points));
    stroke(pen, "believed", pxMm, () => tracePath(pen, recording.believedPath, 0, frame), [3 * pxMm, 4 * pxMm]);
    pen.restore();

    drawDirt(pen, recording.width, (index) => recording.dirt.shown[index], recording.dirt.shown.length, cellPx > 8);
    const inCells = (point) => [point[0] / ground.cell_mm, point[1] / ground.cell_mm];
    const size = (2 * ground.radius_mm) / ground.cell_mm;
    if (ground.docked) drawDock(pen, ...inCells(ground.docked), size);
    const [x, y] = recording.path[points - 1];
    drawRobot(pen, ...inCells([x, y]), size, { angle });
    const hidesDock = ground.docked && Math.hypot(x - ground.docked[0], y - ground.docked[1]) < ground.radius_mm;
    if (hidesDock) drawCoveredDock(pen, ...inCells(ground.docked), Math.max(size, 16 / cellPx));
  }

  #progress(frame, fraction) {
    const { motions, path } = this.recording;
    const now = motions[Math.min(frame, motions.length - 1)];
    const points = now.points + Math.floor(fraction * ((motions[frame + 1] ?? now).points - now.points));
    if (points === now.points) return { points, angle: -now.heading };
    const [before, here] = [path[points - 2], path[points - 1]];
    return { points, angle: Math.atan2(here[1] - before[1], here[0] - before[0]) };
  }
}
