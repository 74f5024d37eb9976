// Fetches a run's records, and moves a playhead over them.

import { Recording } from "./recording.js";
import { post } from "./server.js";

export const SPEEDS = [2, 8, 30, 200, 2000]; // steps a second
const BATCH = 5000;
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

  /** `live`: each step is taken as it is shown. `draw` shows a frame; `fail` shows an error. */
  constructor(live, draw, fail) {
    Object.assign(this, { live, draw, fail });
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

  /** One at a time. Until the run has begun, the old one stays on the page. */
  async start(request) {
    this.#starting = true;
    try {
      const run = { id: (await post(request.trace ? "trace" : "runs", request)).id, recording: null, isFetching: false };
      while (!run.recording) this.#take(run, await post(`runs/${run.id}`, { count: 1 }));
      [this.#run, this.recording] = [run, run.recording];
      this.seek(0);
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

  step(frames) {
    this.playing = false;
    this.seek((frames > 0 ? this.#wanted : this.frame) + frames);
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
      if (this.recording?.isOver) this.#wanted = this.#position;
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
    const count = this.live ? Math.min(missing, BATCH) : BATCH;
    if (count <= 0) return;
    run.isFetching = true;
    try {
      this.#take(run, await post(`runs/${run.id}`, { count }));
    } catch (error) {
      run.recording.end(null);
      if (run === this.#run && !this.#starting) this.fail(error); // a new run ends the old one
    }
    run.isFetching = false;
    this.refresh();
  }

  #take(run, messages) {
    for (const message of messages) {
      if ("t" in message) run.recording.add(message);
      else if (message.header) run.recording = new Recording(message.header, message.canvas);
      else if (message.note) run.recording.note = message.note;
      else if (message.error) throw new Error(message.error);
      else run.recording.end(message.result);
    }
  }
}
