// The robots, ranked as gridvac run ranks them.

import { byId, make, readable, setText } from "./dom.js";

export class Leaderboard {
  #body = byId("leaderboard").tBodies[0];
  #rows = [];

  /** `remove` is null where the robots are fixed. */
  fill(agents, select, remove) {
    this.#rows = agents.map((agent, robot) => {
      const number = make("span", { className: "number" }, String(robot));
      const chooser = make("button", { type: "button", title: agent, onclick: () => select(robot) }, number, agent);
      const remover = make("button", { type: "button", ariaLabel: `Remove robot ${robot}`, onclick: () => remove(robot) }, "✕");
      const last = remove && agents.length > 1 ? [remover] : [];
      return make("tr", {}, make("td"), make("td", {}, chooser), make("td"), make("td"), make("td", {}, ...last));
    });
    this.#body.replaceChildren(...this.#rows);
  }

  show(recording, selected) {
    const [cleaned, moves] = [recording.cleaned.shown, recording.moves.shown];
    const ranked = [...this.#rows.keys()].sort((a, b) => cleaned[b] - cleaned[a] || moves[a] - moves[b]);
    ranked.forEach((robot, rank) => {
      const row = this.#rows[robot];
      setText(row.cells[0], String(rank + 1));
      setText(row.cells[2], recording.knowsDirt ? readable(cleaned[robot]) : "–");
      setText(row.cells[3], readable(moves[robot]));
      row.querySelector("button").ariaPressed = String(robot === selected);
      // Moving a row under a pressed pointer would swallow the click.
      const isMisplaced = this.#body.rows[rank] !== row && !this.#body.matches(":active");
      if (isMisplaced) this.#body.insertBefore(row, this.#body.rows[rank]);
    });
  }
}
