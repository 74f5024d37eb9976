// Painting walls, dirt, starts and the dock over a room.

import { fit } from "./canvas.js";
import { drawRoom } from "./room.js";

const MOST_DIRT = 9;

export class Painter {
  #canvas;
  #last = null; // the cell under a pressed pointer
  #listening = new AbortController();

  /** It starts from the room as the recording's header has it. */
  constructor(canvas, recording, mostStarts, changed) {
    const { width, height, header } = recording;
    Object.assign(this, { width, height, mostStarts, changed, dock: header.dock });
    this.#canvas = canvas;
    this.walls = Uint8Array.from(header.rows.join(""), (letter) => letter === "O");
    this.dirt = new Uint8Array(width * height);
    for (const [x, y, units] of header.dirt) this.dirt[y * width + x] = units;
    this.starts = header.starts.map(([x, y]) => y * width + x);
    for (const index of this.starts) this.dirt[index] = 0; // a map's cell holds one or the other
    const options = { signal: this.#listening.signal };
    canvas.addEventListener("pointerdown", (event) => this.#press(event), options);
    canvas.addEventListener("pointermove", (event) => this.#drag(event), options);
    canvas.classList.add("painting");
  }

  close() {
    this.#listening.abort();
    this.#canvas.classList.remove("painting");
  }

  /** In the text format for maps. */
  drawing() {
    const letters = Array.from(this.walls, (wall, index) => (wall ? "O" : this.dirt[index] || "-"));
    for (const index of this.starts) letters[index] = "A";
    const rows = Array.from({ length: this.height }, (_, y) => letters.slice(y * this.width, (y + 1) * this.width).join(""));
    return { rows, dock: this.dock, painted: true };
  }

  draw() {
    const robots = this.starts.map((index) => ({ x: index % this.width, y: Math.floor(index / this.width), label: "A" }));
    drawRoom(this.#canvas, { ...this, trail: new Uint8Array(this.walls.length), robots });
  }

  get #tool() {
    return document.querySelector("[name=tool]:checked").value;
  }

  #placeOf(event) {
    const { cellPx, left, top } = fit(this.#canvas, this.width, this.height);
    return [Math.floor((event.offsetX - left) / cellPx), Math.floor((event.offsetY - top) / cellPx)];
  }

  #press(event) {
    if (event.button !== 0) return;
    this.#canvas.setPointerCapture(event.pointerId);
    this.#last = this.#placeOf(event);
    this.#paint(...this.#last);
  }

  #drag(event) {
    if (!(event.buttons & 1)) this.#last = null;
    if (!this.#last || ["start", "dock"].includes(this.#tool)) return;
    // A quick pointer skips cells.
    const [[x, y], [toX, toY]] = [this.#last, this.#placeOf(event)];
    const cells = Math.max(Math.abs(toX - x), Math.abs(toY - y));
    for (let done = 1; done <= cells; done++) {
      this.#paint(Math.round(x + ((toX - x) * done) / cells), Math.round(y + ((toY - y) * done) / cells));
    }
    this.#last = [toX, toY];
  }

  #paint(x, y) {
    if (x < 0 || y < 0 || x >= this.width || y >= this.height) return;
    const [index, tool] = [y * this.width + x, this.#tool];
    const isDock = this.dock?.[0] === x && this.dock[1] === y;
    const wasStart = this.starts.includes(index);
    this.walls[index] = tool === "wall";
    if (tool === "dock") {
      this.dock = isDock ? null : [x, y];
    } else {
      this.dirt[index] = tool === "dirt" ? Math.min(this.dirt[index] + 1, MOST_DIRT) : 0;
      this.starts = this.starts.filter((start) => start !== index);
      if (tool === "start" && !wasStart) this.starts = [...this.starts, index].slice(-this.mostStarts);
      if (isDock && ["wall", "floor"].includes(tool)) this.dock = null;
    }
    this.changed();
  }
}
