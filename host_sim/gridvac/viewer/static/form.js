// The form for a new world. It reads and writes the request that viewer/worlds.py takes.

import { byId, make, setText } from "./dom.js";

const [OPENED, PAINTED] = ["opened", "painted"]; // in the Map list
const NOISE = ["missed_wall", "wrong_dirt", "beacon_sigma"];
const NUMBERS = ["steps", "walls", "dirt_rate", ...NOISE];

const labelOf = (input) => `“${input.dataset.label ?? input.labels[0].firstChild.textContent.trim()}”`;

/** Puts the label of a field in place of the setting that it changes. */
export function withLabels(message) {
  const inputs = [...document.querySelectorAll("[data-setting]")].filter((input) => input.checkVisibility());
  return inputs.reduce((text, input) => text.replace(new RegExp(`(?<![\\w./])${input.dataset.setting}(?![\\w.:])`, "g"), labelOf(input)), message);
}

/** Throws if what is typed there is no number, or is out of its range. */
export function check(input) {
  if (input.validity.valid) return;
  input.focus();
  const number = input.step === "any" ? "a number" : "a whole number";
  const range = input.name === "seed" ? " of up to 15 digits" : ` from ${input.min} to ${input.max}`;
  throw new Error(`“${input.labels[0].firstChild.textContent.trim()}” must be ${number}${range}.`);
}

export class WorldForm {
  #fields = byId("world").elements;
  #options = { [OPENED]: make("option", { value: OPENED }), [PAINTED]: new Option("my painting", PAINTED) };
  opened = null; // a map from a file: its `drawing` and `name`

  constructor(offer, painting, onScenario) {
    Object.assign(this, { scenarios: offer.scenarios, painting });
    const { scenario, kind, walls } = this.#fields;
    kind.append(new Option("the scenario's", ""), ...offer.kinds.map((name) => new Option(name)));
    scenario.onchange = () => {
      this.#showScenario(scenario.value);
      onScenario();
    };
    kind.onchange = () => {
      // A scenario's share of walls is for its own map.
      if (walls.value === "" || walls.valueAsNumber === this.defaults.walls) walls.value = kind.value ? "" : (this.defaults.walls ?? "");
      this.update();
    };
    this.#fields.seed.value = offer.seed;
    this.#listScenarios();
    this.#showScenario(offer.scenario);
  }

  get defaults() {
    return this.scenarios[this.#fields.scenario.value];
  }

  get hasPainting() {
    return this.#fields.kind.value === PAINTED;
  }

  /** A field that the user has not changed follows its scenario, whose file may have been edited. */
  setScenarios(scenarios) {
    if (JSON.stringify(scenarios) === JSON.stringify(this.scenarios)) return;
    const [chosen, before] = [this.#fields.scenario.value, this.defaults];
    this.scenarios = scenarios;
    this.#listScenarios(chosen);
    if (!(chosen in scenarios)) return this.#showScenario(this.#fields.scenario.value);
    for (const key of NUMBERS) {
      const isTheScenarios = key !== "walls" || !this.#fields.kind.value;
      if (isTheScenarios && this.#fields[key].value === String(before[key] ?? "")) this.#fields[key].value = this.defaults[key] ?? "";
    }
    this.update();
  }

  /** Chooses a map that was opened, or the painting. */
  useDrawing(drawing) {
    this.update();
    this.#fields.kind.value = drawing.painted ? PAINTED : OPENED;
    this.#fields.kind.onchange();
  }

  /** The reverse of `read`. */
  write(world) {
    const fields = this.#fields;
    this.#showScenario(world.scenario);
    if (world.drawing) this.useDrawing(world.drawing);
    if (world.kind) fields.walls.value = "";
    for (const key of ["seed", "kind", ...NUMBERS]) if (key in world) fields[key].value = world[key];
    if (world.size) [fields.width.value, fields.height.value] = world.size;
    this.update();
  }

  /** Throws if a field that is in use is not valid. */
  check() {
    for (const input of byId("world").querySelectorAll("input[name]")) check(input);
  }

  /** All but the robots. What is empty or unchanged is left to the scenario. */
  read() {
    const fields = this.#fields;
    const world = { scenario: fields.scenario.value, seed: Number(fields.seed.value) };
    const defaults = fields.kind.value ? { ...this.defaults, walls: null } : this.defaults;
    for (const key of NUMBERS) {
      const { disabled, value, valueAsNumber } = fields[key];
      if (!disabled && value !== "" && valueAsNumber !== defaults[key]) world[key] = valueAsNumber;
    }
    if (this.#drawing) return { ...world, drawing: this.#drawing };
    if (fields.kind.value) world.kind = fields.kind.value;
    const [width, height] = [fields.width.valueAsNumber, fields.height.valueAsNumber];
    if (!fields.width.disabled && (width || height)) world.size = [width || height, height || width];
    return world;
  }

  /** Lists the drawings, and turns off the fields that would have no effect. */
  update() {
    const { kind, width, height, walls, dirt_rate: dirt } = this.#fields;
    setText(this.#options[OPENED], this.opened?.name ?? "");
    for (const [name, drawing] of [[OPENED, this.opened], [PAINTED, this.painting.drawing]]) {
      if (drawing && !this.#options[name].isConnected) kind.append(this.#options[name]);
    }
    const [drawing, defaults] = [this.#drawing, this.defaults];
    width.disabled = height.disabled = walls.disabled = kind.value ? Boolean(drawing) : !defaults.is_generated;
    dirt.disabled = drawing ? drawing.painted || drawing.rows.some((row) => /[1-9]/.test(row)) : !kind.value && defaults.marks_dirt;
    byId("noise").hidden = defaults.has_board;
    for (const key of NOISE) this.#fields[key].disabled = defaults.has_board;
  }

  get #drawing() {
    return { [OPENED]: this.opened?.drawing, [PAINTED]: this.painting.drawing }[this.#fields.kind.value];
  }

  #listScenarios(chosen) {
    this.#fields.scenario.replaceChildren(...Object.keys(this.scenarios).map((name) => new Option(name, name, false, name === chosen)));
  }

  #showScenario(name) {
    const fields = this.#fields;
    fields.scenario.value = name;
    fields.kind.value = fields.width.value = fields.height.value = "";
    for (const key of NUMBERS) fields[key].value = this.defaults[key] ?? "";
    setText(byId("description"), this.defaults.description);
    this.update();
  }
}
