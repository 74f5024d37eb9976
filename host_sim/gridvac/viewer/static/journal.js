// Arrays with a log of their changes (delta encoding), so that they can be wound to any frame.

const INDEX_BITS = 24;
const INDEX_MASK = (1 << INDEX_BITS) - 1;

function doubled(array) {
  const larger = new array.constructor(2 * array.length);
  larger.set(array);
  return larger;
}

export class Journal {
  #layers = [];
  #changes = new Int32Array(1 << 16); // pairs: the layer and index, and the difference
  #length = 0;
  #frameEnds = [];
  #woundTo = 0;

  get frames() {
    return this.#frameEnds.length;
  }

  /** `latest` has every change so far, and `shown` those up to the frame that it is wound to.
   *  `grow` makes room for more values. */
  layer(ArrayType, size) {
    const id = this.#layers.length << INDEX_BITS;
    const layer = {
      latest: new ArrayType(size),
      shown: new ArrayType(size),
      set: (index, value) => {
        const old = layer.latest[index];
        if (old === undefined || old === value) return;
        this.#write(id | index, value - old);
        layer.latest[index] = value;
      },
      add: (index, amount) => layer.set(index, layer.latest[index] + amount),
      grow: () => Object.assign(layer, { latest: doubled(layer.latest), shown: doubled(layer.shown) }),
    };
    this.#layers.push(layer);
    return layer;
  }

  endFrame() {
    this.#frameEnds.push(this.#length);
  }

  windTo(frame) {
    const end = this.#frameEnds[frame];
    const sign = end > this.#woundTo ? 1 : -1;
    const changes = this.#changes;
    for (let at = Math.min(end, this.#woundTo), last = Math.max(end, this.#woundTo); at < last; at += 2) {
      this.#layers[changes[at] >> INDEX_BITS].shown[changes[at] & INDEX_MASK] += sign * changes[at + 1];
    }
    this.#woundTo = end;
  }

  #write(where, difference) {
    if (this.#length === this.#changes.length) this.#changes = doubled(this.#changes);
    this.#changes[this.#length++] = where;
    this.#changes[this.#length++] = difference;
  }
}
