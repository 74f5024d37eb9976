// A run's records, as frames. Frame t is the room as step t begins, with what each robot then
// senses, believes and does.

import { BeliefMap } from "./belief-map.js";
import { Journal } from "./journal.js";

export const MOVES = ["north", "east", "south", "west"];
export const VISITED = 0x10; // in the trail. Bits 0 to 3 are the moves that left the cell.
const NO_TURN = -1;

export class Recording {
  #journal = new Journal();
  #turns = []; // every record
  #pending = []; // those of the step whose frame is still open
  #score;

  /** `canvas` says where the robots' own maps lie: see viewer/beliefs.py. */
  constructor(header, canvas) {
    this.header = header;
    this.beliefCanvas = canvas;
    this.width = header.rows[0].length;
    this.height = header.rows.length;
    const layer = (ArrayType, size) => this.#journal.layer(ArrayType, size);
    [this.walls, this.dirt, this.trail] = [0, 1, 2].map(() => layer(Uint8Array, this.width * this.height));
    this.maps = header.agents.map(() => new BeliefMap(this.#journal, canvas.width));
    for (const name of ["cell", "heading", "turn"]) {
      this[name] = layer(Int32Array, header.agents.length);
    }
    this.figures = []; // for each frame: see viewer/figures.py
    this.series = { dirt: [], score: [], battery: header.agents.map(() => []) };
    // With a board: the body's paths in millimetres, and for each frame how far they have got.
    this.path = header.ground ? [header.ground.start] : [];
    this.believedPath = [];
    this.motions = [];
    this.last = null; // the last frame's figures, unless the server was lost
    this.isOver = this.hasFailed = false;
    this.note = ""; // why there are no beliefs
    this.#layOut(header);
  }

  get frames() {
    return this.#journal.frames;
  }

  isLast(frame) {
    return this.isOver && frame === this.frames - 1;
  }

  windTo(frame) {
    this.#journal.windTo(frame);
  }

  indexOf([x, y]) {
    return y * this.width + x;
  }

  placeOf(index) {
    return [index % this.width, Math.floor(index / this.width)];
  }

  /** The robot's latest record in the shown frame. */
  turnOf(robot) {
    return this.#turns[this.turn.shown[robot]];
  }

  add(record) {
    if (this.#pending.length && record.t !== this.#pending[0].t) this.#closeStep();
    for (const fault of record.mishaps ?? []) this.#applyFault(fault);
    if (record.belief) {
      this.maps[record.robot].update(record.belief);
      record.belief.cells = null; // the journal has them now
    }
    record.frame = this.frames;
    this.turn.set(record.robot, this.#turns.push(record) - 1);
    this.#pending.push(record);
  }

  /** `last` is null if the server has said no more. */
  end(last, hasFailed) {
    if (this.isOver) return;
    // A step in which every robot only stops is not counted, and so is itself the last frame.
    if (this.#pending.length && (!last || this.#pending[0].t < last.steps)) this.#closeStep();
    this.#carryOutPending();
    if (last) this.#closeFrame(last, last.batteries);
    Object.assign(this, { last, hasFailed, isOver: true });
  }

  #layOut(header) {
    header.rows.forEach((row, y) => {
      for (let x = 0; x < this.width; x++) this.walls.set(y * this.width + x, row[x] === "O" ? 1 : 0);
    });
    for (const [x, y, units] of header.dirt) this.dirt.set(this.indexOf([x, y]), units);
    header.starts.forEach((place, robot) => {
      this.#place(robot, place);
      this.turn.set(robot, NO_TURN);
    });
    this.#score = header.score ?? NaN;
    if (header.ground) this.motions.push({ heading: header.ground.start[2], points: 1 });
  }

  #closeStep() {
    const turns = Array.from(this.turn.latest, (turn) => this.#turns[turn]);
    this.#closeFrame(this.#pending[0].figures, turns.map((turn) => (turn?.truth ?? turn?.percept)?.battery));
    this.#carryOutPending();
  }

  #closeFrame(figures, batteries) {
    this.#journal.endFrame();
    this.figures.push(figures);
    this.series.dirt.push(figures.dirt_left ?? NaN);
    this.series.score.push(this.#score);
    this.series.battery.forEach((levels, robot) => levels.push(batteries[robot] ?? NaN));
  }

  #carryOutPending() {
    for (const record of this.#pending) this.#carryOut(record);
    this.#pending = [];
  }

  #carryOut(record) {
    const { robot, at, motion } = record;
    const move = MOVES.indexOf(record.action);
    const from = this.cell.latest[robot];
    if (move >= 0) this.heading.set(robot, move);
    if (this.indexOf(at) !== from) {
      if (move >= 0) this.trail.set(from, this.trail.latest[from] | (1 << move));
      this.#place(robot, at);
    }
    for (const [x, y, units] of motion?.removed ?? [[...at, record.removed]]) this.dirt.add(this.indexOf([x, y]), -units);
    for (const place of record.regrew) this.dirt.add(this.indexOf(place), 1);
    this.#score = record.score ?? NaN;
    if (motion) {
      for (const point of motion.path) this.path.push(point);
      this.believedPath.push(motion.believed);
      this.motions.push({ ...motion, points: this.path.length });
    }
  }

  #applyFault({ kind, robot, cell }) {
    if (!cell) return;
    if (kind === "carried") this.#place(robot, cell);
    else this.walls.set(this.indexOf(cell), kind === "obstacle" ? 1 : 0);
  }

  #place(robot, place) {
    const index = this.indexOf(place);
    this.cell.set(robot, index);
    this.trail.set(index, this.trail.latest[index] | VISITED);
  }
}
