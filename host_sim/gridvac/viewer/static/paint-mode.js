// Entering and leaving the painter, and its buttons and keys.

import { byId } from "./dom.js";
import { Painter } from "./painter.js";
import { drawingOf } from "./painting.js";

const REPLACE = "Replace your painting with this room? To go on with it instead, choose “my painting” in the Map list first.";

export class PaintMode {
  constructor(stage, player, painting) {
    Object.assign(this, { stage, player, painting });
    byId("paint-close").onclick = () => this.leave();
    byId("paint-undo").onclick = () => this.#undo(false);
    byId("paint-redo").onclick = () => this.#undo(true);
    byId("start-of").onchange = () => (document.querySelector("[name=tool][value=start]").checked = true);
    document.addEventListener("keydown", (event) => {
      const key = event.key?.toLowerCase();
      if (!stage.painter || !(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || event.target.matches("[type=number]")) return;
      event.preventDefault();
      this.#undo(key === "y" || event.shiftKey);
    });
  }

  /** It goes on with the kept painting, or else begins from the room that is shown. */
  enter(goesOn, robots, hasBoard) {
    const header = this.player.recording?.header;
    if (this.stage.painter || !(goesOn || header)) return;
    if (!goesOn && this.painting.drawing && !confirm(REPLACE)) return;
    // A board's robot starts on the dock.
    const drawing = goesOn ? this.painting.drawing : drawingOf(hasBoard ? { ...header, starts: [] } : header);
    byId("start-tool").hidden = hasBoard;
    byId("start-of").hidden = robots < 2;
    byId("start-of").replaceChildren(...Array.from({ length: robots }, (_, robot) => new Option(`of robot ${robot}`)));
    this.player.play(false);
    this.stage.painter = new Painter(byId("room"), this.painting, drawing);
    this.show();
    byId("room").closest(".card").scrollIntoView({ block: "nearest" });
  }

  leave() {
    this.stage.painter?.close();
    this.stage.painter = null;
    this.show();
  }

  show() {
    const { painter } = this.stage;
    byId("tools").hidden = !painter;
    byId("stage").classList.toggle("painting", Boolean(painter));
    byId("robots").inert = Boolean(painter);
    byId("paint-undo").disabled = !painter || Boolean(painter.blank) || !this.painting.canUndo;
    byId("paint-redo").disabled = !painter || Boolean(painter.blank) || !this.painting.canRedo;
    this.player.refresh();
  }

  #undo(isRedo) {
    if (this.stage.painter.blank) return;
    if (isRedo) this.painting.redo();
    else this.painting.undo();
  }
}
