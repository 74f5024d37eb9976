// Shows the player's frame in every view.

import { drawBelief } from "./belief.js";
import { drawCharts } from "./charts.js";
import { byId, readable, setText } from "./dom.js";
import { BoardRoom } from "./board-room.js";
import { Leaderboard } from "./leaderboard.js";
import { drawLegends } from "./legend.js";
import { drawRoom, roomOf } from "./room.js";
import { showSenses } from "./senses.js";

export class Stage {
  selected = 0;
  isCrewShown = false; // whether the recording is of the robots in the leaderboard
  painter = null;
  leaderboard = new Leaderboard();
  #boardRoom = null;
  #preparedFor = null; // the recording that the legends and the board's room were made for

  forgetColours() {
    this.#preparedFor = null;
  }

  draw(player) {
    const { recording, frame } = player;
    showTransport(player);
    if (this.painter) {
      setText(byId("room-facts"), "Click or drag to paint");
      return this.painter.draw(); // the other views are hidden, and have no size
    }
    const figures = recording?.figures[frame];
    this.leaderboard.show(this.isCrewShown ? figures?.ranking : null, this.selected);
    if (!figures) return;
    const { header, width, height } = recording;
    setText(byId("room-facts"), figures.facts ?? `${width} × ${height} cells`);
    const robot = Math.min(this.selected, header.agents.length - 1);
    if (this.#preparedFor !== recording) {
      this.#preparedFor = recording;
      this.#boardRoom = header.ground ? new BoardRoom(recording) : null;
      drawLegends(this.#boardRoom?.marks);
    }
    if (this.#boardRoom) this.#boardRoom.draw(byId("room"), player);
    else drawRoom(byId("room"), roomOf(recording, player, robot));
    showBelief(recording, robot, frame);
    showSenses(recording, robot, frame);
    drawCharts(recording.series, robot, frame, figures.score);
  }
}

function showTransport({ recording, frame, lastFrame, playing, speed }) {
  const timeline = byId("timeline");
  Object.assign(timeline, { max: lastFrame, value: frame });
  setText(byId("position"), recording ? `Step ${readable(frame)} of ${readable(lastFrame)}${recording.isOver ? "" : "…"}` : "");
  // As wide as it will get, or the timeline would shrink under the pointer.
  byId("position").style.setProperty("--digits", 2 * readable(lastFrame).length);
  setText(byId("play"), playing ? "Pause" : "Play");
  if (Number(byId("speed").value) !== speed) byId("speed").value = speed;
}

function showBelief(recording, robot, frame) {
  const { agents } = recording.header;
  const belief = recording.turnOf(robot)?.belief;
  drawBelief(byId("belief"), recording, robot, frame);
  setText(byId("belief-heading"), `What ${agents.length > 1 ? `robot ${robot}` : "the robot"} believes`);
  byId("mode").hidden = !belief?.mode;
  setText(byId("mode"), belief?.mode ?? "");
  byId("no-map").hidden = Boolean(belief?.at);
  byId("belief-legend").style.visibility = belief?.at ? "" : "hidden";
  setText(byId("no-map"), recording.note || (recording.turnOf(robot) ? `${agents[robot]} offers no map.` : "It has taken no step."));
}
