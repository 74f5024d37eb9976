// Painting walls, dirt, starts and the dock with a pointer.

import { fit } from "./canvas.js";
import { byId } from "./dom.js";
import { drawRoom } from "./room.js";

const MOST_DIRT = 9;

export class Painter {
  #canvas;
  #last = null; // the cell under a pressed pointer
  #isNewStroke = false;
  #listening = new AbortController();

  /** It paints on `drawing`, until that is changed. From then on it is the `painting`. */
  constructor(canvas, painting, drawing) {
    Object.assign(this, { painting, blank: drawing === painting.drawing ? null : drawing });
    this.#canvas = canvas;
    const options = { signal: this.#listening.signal };
    canvas.addEventListener("pointerdown", (event) => this.#press(event), options);
    canvas.addEventListener("pointermove", (event) => this.#drag(event), options);
    canvas.classList.add("painting");
  }

  get drawing() {
    return this.blank ?? this.painting.drawing;
  }

  close() {
    this.#listening.abort();
    this.#canvas.classList.remove("painting");
  }

  /** Makes what is on the canvas the painting. */
  keep() {
    const { blank } = this;
    this.blank = null;
    if (blank) this.painting.replace(blank);
  }

  draw() {
    const { rows, starts, dock } = this.drawing;
    const letters = new TextEncoder().encode(rows.join(""));
    const [wall, zero] = new TextEncoder().encode("O0");
    drawRoom(this.#canvas, {
      width: rows[0].length,
      height: rows.length,
      walls: letters.map((letter) => letter === wall),
      dirt: letters.map((letter) => (letter > zero && letter <= zero + MOST_DIRT ? letter - zero : 0)),
      trail: new Uint8Array(letters.length),
      dock,
      robots: starts.map(([x, y], robot) => ({ x, y, label: starts.length > 1 ? String(robot) : "" })),
    });
  }

  get #tool() {
    return document.querySelector("[name=tool]:checked").value;
  }

  #placeOf(event) {
    const { rows } = this.drawing;
    const { cellPx, left, top } = fit(this.#canvas, rows[0].length, rows.length);
    return [Math.floor((event.offsetX - left) / cellPx), Math.floor((event.offsetY - top) / cellPx)];
  }

  #press(event) {
    if (event.button !== 0) return;
    this.#canvas.setPointerCapture(event.pointerId);
    this.#last = this.#placeOf(event);
    this.#isNewStroke = true;
    this.#paint([this.#last]);
  }

  #drag(event) {
    if (!(event.buttons & 1)) this.#last = null;
    if (!this.#last || ["start", "dock"].includes(this.#tool)) return;
    // A quick pointer skips cells.
    const [[x, y], [toX, toY]] = [this.#last, this.#placeOf(event)];
    const length = Math.max(Math.abs(toX - x), Math.abs(toY - y));
    const between = (from, to, done) => Math.round(from + ((to - from) * (done + 1)) / length);
    this.#paint(Array.from({ length }, (_, done) => [between(x, toX, done), between(y, toY, done)]));
    this.#last = [toX, toY];
  }

  #paint(places) {
    const inside = places.filter(([x, y]) => this.drawing.rows[y]?.[x]);
    if (!inside.length) return;
    this.keep();
    if (this.#isNewStroke) this.painting.beginChange();
    this.#isNewStroke = false;
    this.painting.set(inside.reduce((drawing, place) => painted(drawing, place, this.#tool, byId("start-of").selectedIndex), this.drawing));
  }
}

function painted({ rows, starts, dock }, [x, y], tool, robot) {
  const isHere = (place) => place?.[0] === x && place[1] === y;
  if (tool === "wall" && starts.some(isHere)) return { rows, starts, dock, painted: true };
  const was = rows[y][x];
  const letter = { wall: "O", floor: "-", dirt: Math.min((Number(was) || 0) + 1, MOST_DIRT) }[tool] ?? was.replace("O", "-");
  if (tool === "start") starts = withStart(starts, Math.min(robot, starts.length), [x, y], starts.findIndex(isHere));
  if (tool === "dock" && !isHere(dock)) dock = [x, y];
  else if (isHere(dock) && ["dock", "wall", "floor"].includes(tool)) dock = null;
  return { rows: rows.with(y, rows[y].slice(0, x) + letter + rows[y].slice(x + 1)), starts, dock, painted: true };
}

/** A start belongs to its robot by its place in the list, so none may be taken from the middle. */
function withStart(starts, robot, place, robotThere) {
  if (robotThere === robot) return starts.slice(0, robot);
  if (robotThere < 0) return starts.toSpliced(robot, 1, place);
  return robot < starts.length ? starts.with(robotThere, starts[robot]).with(robot, place) : starts;
}
