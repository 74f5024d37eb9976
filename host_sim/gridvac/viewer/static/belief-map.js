// A robot's own map through a run. It has no edges, since a map that has slipped may lie anywhere.

export class BeliefMap {
  #slots = new Map(); // from a cell's index on the canvas to its place in the layer
  #columns = [];
  #rows = [];

  constructor(journal, canvasWidth) {
    this.layer = journal.layer(Uint8Array, 1024);
    this.canvasWidth = canvasWidth;
  }

  /** Takes in a belief's changes: see viewer/beliefs.py. */
  update({ fresh, cells }) {
    if (fresh) for (const slot of this.#slots.values()) this.layer.set(slot, 0);
    for (let at = 0; at < cells.length; at += 2) this.layer.set(this.#slotOf(cells[at]), cells[at + 1]);
  }

  /** Calls `visit(x, y, value)` for each cell that is known in the shown frame. */
  forEachKnown(visit) {
    const { shown } = this.layer;
    for (let slot = 0; slot < this.#columns.length; slot++) if (shown[slot]) visit(this.#columns[slot], this.#rows[slot], shown[slot]);
  }

  #slotOf(index) {
    if (!this.#slots.has(index)) {
      if (this.#slots.size === this.layer.latest.length) this.layer.grow();
      this.#slots.set(index, this.#slots.size);
      this.#columns.push(index % this.canvasWidth);
      this.#rows.push(Math.floor(index / this.canvasWidth));
    }
    return this.#slots.get(index);
  }
}
