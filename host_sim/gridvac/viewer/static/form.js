// The form for a new world. It reads and writes the request that viewer/worlds.py takes.

import { byId, make, setText } from "./dom.js";

const DRAWN = "drawn";
const NUMBERS = ["steps", "missed_wall", "wrong_dirt", "beacon_sigma"];

export class WorldForm {
  #fields = byId("world").elements;
  #drawing = null;
  #drawnOption = make("option", { value: DRAWN });

  constructor(offer, onScenario) {
    this.offer = offer;
    const { scenario, kind } = this.#fields;
    scenario.append(...Object.keys(offer.scenarios).map((name) => new Option(name, name)));
    kind.append(new Option("the scenario's", ""), ...offer.kinds.map((name) => new Option(name)));
    scenario.onchange = () => {
      this.showScenario(scenario.value);
      onScenario();
    };
    kind.onchange = () => this.#enableSize();
    this.#fields.seed.value = offer.seed;
    byId("noise").hidden = Boolean(offer.board);
    this.showScenario(offer.scenario);
  }

  showScenario(name) {
    const [fields, defaults] = [this.#fields, this.offer.scenarios[name]];
    fields.scenario.value = name;
    fields.kind.value = fields.width.value = fields.height.value = "";
    for (const key of NUMBERS) fields[key].value = defaults[key] ?? "";
    setText(byId("description"), defaults.description);
    this.#enableSize();
  }

  /** A map that was painted or opened. */
  useDrawing(drawing, name) {
    this.#drawing = drawing;
    this.#drawnOption.textContent = name;
    this.#fields.kind.append(this.#drawnOption);
    this.#fields.kind.value = DRAWN;
    this.#enableSize();
  }

  get drawingName() {
    return this.#drawnOption.textContent;
  }

  /** The reverse of `read`. */
  write(world, drawingName) {
    const fields = this.#fields;
    this.showScenario(world.scenario);
    for (const key of ["seed", "kind", ...NUMBERS]) if (key in world) fields[key].value = world[key];
    if (world.size) [fields.width.value, fields.height.value] = world.size;
    if (world.drawing) this.useDrawing(world.drawing, drawingName);
    this.#enableSize();
  }

  /** All but the robots. What is empty or unchanged is left to the scenario. */
  read() {
    const fields = this.#fields;
    const defaults = this.offer.scenarios[fields.scenario.value];
    const world = { scenario: fields.scenario.value, seed: Number(fields.seed.value) };
    for (const key of NUMBERS) {
      if (fields[key].value !== "" && fields[key].valueAsNumber !== defaults[key]) world[key] = fields[key].valueAsNumber;
    }
    if (fields.kind.value === DRAWN) return { ...world, drawing: this.#drawing };
    if (fields.kind.value) world.kind = fields.kind.value;
    const [width, height] = [fields.width.valueAsNumber, fields.height.valueAsNumber];
    if (!fields.width.disabled && (width || height)) world.size = [width || height, height || width];
    return world;
  }

  #enableSize() {
    const { scenario, kind, width, height } = this.#fields;
    const isGenerated = kind.value ? kind.value !== DRAWN : this.offer.scenarios[scenario.value].is_generated;
    width.disabled = height.disabled = !isGenerated;
  }
}
