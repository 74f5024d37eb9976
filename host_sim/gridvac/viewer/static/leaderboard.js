// The robots, ranked as gridvac run ranks them.

import { byId, make, readable, setText } from "./dom.js";

export class Leaderboard {
  #body = byId("leaderboard").tBodies[0];
  #rows = [];

  /** `remove` is null where the robots are fixed. */
  fill(agents, select, remove) {
    this.#rows = agents.map((agent, robot) => {
      const number = make("span", { className: "number" }, String(robot));
      const chooser = make("button", { type: "button", onclick: () => select(robot) }, number, make("span", {}, agent));
      // The second click of a double click may land on the row that has taken this one's place.
      const onclick = (event) => event.detail > 1 || remove(robot);
      const remover = make("button", { type: "button", ariaLabel: `Remove robot ${robot}`, onclick }, "✕");
      const last = remove && agents.length > 1 ? [remover] : [];
      return make("tr", {}, make("td"), make("td", {}, chooser), make("td"), make("td"), make("td", {}, ...last));
    });
    this.#body.replaceChildren(...this.#rows);
  }

  /** `ranking` has each robot's number, dirt cleaned and moves. There is none if they have not run. */
  show(ranking, selected) {
    (ranking ?? this.#rows.map((_, robot) => [robot])).forEach(([robot, cleaned, moves], rank) => {
      const row = this.#rows[robot];
      setText(row.cells[0], ranking ? String(rank + 1) : "–");
      [cleaned, moves].forEach((count, at) => setText(row.cells[2 + at], Number.isFinite(count) ? readable(count) : "–"));
      row.querySelector("button").ariaPressed = String(robot === selected);
      // Moving a row under a pressed pointer would swallow the click.
      const isMisplaced = this.#body.rows[rank] !== row && !this.#body.matches(":active");
      if (isMisplaced) this.#body.insertBefore(row, this.#body.rows[rank]);
    });
  }
}
