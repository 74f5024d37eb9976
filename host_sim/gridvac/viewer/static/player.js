// Fetches a run's records, and moves a playhead over them.

import { Recording } from "./recording.js";
import { post } from "./server.js";

export const SPEEDS = [2, 8, 30, 200, 2000]; // steps a second
const BATCH = 5000;
const LIVE_BATCH = 200; // a board goes on until its batch is full, even if it is no longer wanted
const LIVE_LEAD_S = 0.1; // a board is asked for no more than will soon be shown
const LONGEST_TICK_S = 0.25;

export class Player {
  recording = null;
  playing = false;
  speed = SPEEDS[1];
  #position = 0; // in frames, with a fraction while it plays
  #wanted = 0; // a frame that was asked for before it had come
  #starting = false;
  #run = null;
  #tickedMs = 0;
  #isScheduled = false;

  /** `live`: each step is taken as it is shown. `draw` shows a frame; `tell` shows a message. */
  constructor(live, draw, tell) {
    Object.assign(this, { live, draw, tell });
  }

  get frame() {
    return Math.floor(this.#position);
  }

  get fraction() {
    return this.#position - this.frame;
  }

  get lastFrame() {
    return Math.max((this.recording?.frames ?? 0) - 1, 0);
  }

  /** One at a time. Until the run has begun, the old one stays on the page. Gives its download, if it is no trace. */
  async start(request) {
    this.#starting = true;
    this.#wanted = this.frame;
    try {
      const { id, download } = await (request.trace ? post(`trace?name=${encodeURIComponent(request.trace)}`, {}) : post("runs", request));
      this.recording?.end(null, true); // the server has dropped it, even if the new one cannot begin
      const run = { id, recording: null, isFetching: false };
      while (!run.recording) this.#take(run, await post(`runs/${run.id}`, { count: 1 }));
      [this.#run, this.recording] = [run, run.recording];
      this.seek(this.#wanted === Infinity ? Infinity : 0); // End may have been pressed meanwhile
      return download;
    } finally {
      this.#starting = false;
      this.refresh();
    }
  }

  play(on) {
    const atTheEnd = this.recording?.isOver && this.frame === this.lastFrame;
    this.playing = on && Boolean(this.recording);
    this.#tickedMs = performance.now();
    this.seek(on && atTheEnd ? 0 : this.frame);
  }

  seek(frame) {
    this.#wanted = Math.max(frame, 0);
    this.#position = Math.min(this.#wanted, this.lastFrame);
    this.refresh();
  }

  /** If the run is still coming, the playhead follows it. */
  goToTheEnd() {
    this.playing = false;
    this.seek(Infinity);
  }

  step(frames) {
    this.playing = false;
    this.seek((frames > 0 && this.#wanted < Infinity ? this.#wanted : this.frame) + frames);
  }

  /** Draws once before the next paint, however often it is asked. */
  refresh() {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    requestAnimationFrame(() => this.#tick());
  }

  #tick() {
    this.#isScheduled = false;
    const nowMs = performance.now();
    if (this.playing) {
      const seconds = Math.min((nowMs - this.#tickedMs) / 1000, LONGEST_TICK_S);
      this.#position = Math.min(this.#position + seconds * this.speed, this.lastFrame);
      this.#wanted = this.frame;
      this.playing = !(this.recording.isOver && this.frame === this.lastFrame);
      this.refresh();
    } else {
      this.#position = Math.min(this.#wanted, this.lastFrame);
      if (this.recording?.isOver && !this.#starting) this.#wanted = this.#position;
    }
    this.#tickedMs = nowMs;
    if (this.recording?.frames) this.recording.windTo(this.frame);
    this.draw();
    this.#fetch(this.#run);
  }

  async #fetch(run) {
    if (!run || this.#starting || run.isFetching || run.recording.isOver) return;
    const lead = this.playing ? Math.ceil(this.speed * LIVE_LEAD_S) : 0;
    const missing = (this.#wanted + lead + 1 - run.recording.frames) * run.recording.header.agents.length;
    const count = this.live ? Math.min(missing, LIVE_BATCH) : BATCH;
    if (count <= 0) return;
    run.isFetching = true;
    try {
      this.#take(run, await post(`runs/${run.id}`, { count }));
    } catch (error) {
      if (!run.recording.isOver && !this.#starting) this.tell(error.message); // a new run ends the old one
      run.recording.end(null, true);
    }
    run.isFetching = false;
    this.refresh();
  }

  #take(run, messages) {
    for (const message of messages) {
      const { recording } = run;
      if (recording?.isOver) return;
      if ("t" in message) recording.add(message);
      else if (message.header) run.recording = new Recording(message.header, message.canvas);
      else if (message.result) recording.end(message.result, false);
      else if (message.notice) this.tell(message.notice);
      else if (message.note) recording.note = message.note;
      else if (!message.figures) throw new Error(message.error);
      else {
        recording.end(message.figures, true);
        this.tell(message.error);
      }
    }
  }
}
