// The user's painting, which the browser keeps, and its earlier states for Undo.
// A drawing is never changed in place: { rows, starts, dock, painted }, as viewer/worlds.py takes it.

import { showMessage } from "./dom.js";
import { recall, remember } from "./memory.js";

const KEY = "painting";
const MOST_UNDOS = 200;

/** Null if what is stored is no drawing. Any other program on this port shares the storage. */
function kept() {
  const { rows, starts, dock } = recall(KEY, "localStorage") ?? {};
  const isPlace = (place) => Array.isArray(place) && place.length === 2 && place.every(Number.isInteger);
  const hasRows = Array.isArray(rows) && rows[0] && rows.every((row) => typeof row === "string" && row.length === rows[0].length);
  const hasPlaces = Array.isArray(starts) && starts.every(isPlace) && (dock === null || isPlace(dock));
  return hasRows && hasPlaces ? { rows, starts, dock, painted: true } : null;
}

export class Painting {
  #undone = [];
  #earlier = [];

  /** `changed` is called after each change. */
  constructor(changed) {
    this.changed = changed;
    this.drawing = kept();
    addEventListener("storage", ({ key }) => {
      if (key !== KEY) return;
      this.beginChange(); // another tab has painted
      this.drawing = kept() ?? this.drawing;
      changed();
    });
  }

  get canUndo() {
    return this.#earlier.length > 0;
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  /** Undo comes back to the present state. */
  beginChange() {
    if (this.drawing) this.#earlier = [...this.#earlier, this.drawing].slice(-MOST_UNDOS);
    this.#undone = [];
  }

  replace(drawing) {
    this.beginChange();
    this.set(drawing);
  }

  set(drawing) {
    this.drawing = drawing;
    if (!remember(KEY, drawing, "localStorage")) showMessage("This browser will not keep the painting. Press Download to save it.");
    this.changed();
  }

  undo() {
    this.#move(this.#earlier, this.#undone);
  }

  redo() {
    this.#move(this.#undone, this.#earlier);
  }

  #move(from, to) {
    if (!from.length) return;
    to.push(this.drawing);
    this.set(from.pop());
  }
}

/** The room as a run began. */
export function drawingOf({ rows, dirt, starts, dock }) {
  const cells = rows.map((row) => [...row]);
  for (const [x, y, units] of dirt) cells[y][x] = Math.min(units, 9);
  return { rows: cells.map((row) => row.join("")), starts, dock, painted: true };
}
