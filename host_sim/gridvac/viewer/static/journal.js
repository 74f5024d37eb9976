// Arrays with a log of their changes (delta encoding), so that they can be wound to any frame.

const INDEX_BITS = 24;
const INDEX_MASK = (1 << INDEX_BITS) - 1;

export class Journal {
  #layers = [];
  #changes = new Int32Array(1 << 16); // pairs: the layer and index, and the difference
  #length = 0;
  #frameEnds = [];
  #woundTo = 0;

  get frames() {
    return this.#frameEnds.length;
  }

  /** `latest` has every change so far, and `shown` those up to the frame that it is wound to. */
  layer(ArrayType, size) {
    const id = this.#layers.length << INDEX_BITS;
    const latest = new ArrayType(size);
    const shown = new ArrayType(size);
    this.#layers.push(shown);
    const set = (index, value) => {
      if (latest[index] === undefined || latest[index] === value) return;
      this.#write(id | index, value - latest[index]);
      latest[index] = value;
    };
    return { latest, shown, set, add: (index, amount) => set(index, latest[index] + amount) };
  }

  endFrame() {
    this.#frameEnds.push(this.#length);
  }

  windTo(frame) {
    const end = this.#frameEnds[frame];
    const sign = end > this.#woundTo ? 1 : -1;
    const changes = this.#changes;
    for (let at = Math.min(end, this.#woundTo), last = Math.max(end, this.#woundTo); at < last; at += 2) {
      this.#layers[changes[at] >> INDEX_BITS][changes[at] & INDEX_MASK] += sign * changes[at + 1];
    }
    this.#woundTo = end;
  }

  #write(where, difference) {
    if (this.#length === this.#changes.length) {
      const larger = new Int32Array(2 * this.#length);
      larger.set(this.#changes);
      this.#changes = larger;
    }
    this.#changes[this.#length++] = where;
    this.#changes[this.#length++] = difference;
  }
}
