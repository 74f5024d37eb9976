// The selected robot's percept and action. A reading that noise or a fault changed is marked.

import { byId, make, readable, setText } from "./dom.js";

const FAULTS = {
  carried: "A robot is carried elsewhere",
  obstacle: "An obstacle appears",
  cleared: "The obstacle is gone",
  dock_off: "The dock loses power",
  dock_on: "The dock has power again",
  battery_sag: "A battery sags",
};

// Each reading's label, whether this robot has the sensor, and the reading in words.
const READINGS = {
  walls: ["Walls", (told) => told.wall_sensor === "around", (sides) => sides.join(", ") || "none"],
  blocked: ["Bumper", (told) => told.wall_sensor === "contact", (blocked) => (blocked ? "blocked" : "clear")],
  dirt: ["Dirt", (told) => told.dirt_sensor !== "none", (units) => ["clean", "dirty"][units] ?? `dirty (${units})`],
  battery: ["Battery", (told) => told.battery_capacity >= 0, readable],
  beacon: ["Beacon", (told) => told.beacon_sigma_tenths >= 0, (tenths) => `${(tenths / 10).toFixed(1)} cells`],
  position: ["Position", (told) => told.position_sensor, (place) => place.join(", ")],
  steps_left: ["Steps left", () => true, readable],
};

export function showSenses(recording, robot, frame) {
  const turn = recording.turnOf(robot);
  const isCurrent = turn?.frame === frame;
  const rows = Object.entries(READINGS).flatMap(([key, [label, hasSensor, describe]]) => {
    if (!hasSensor(recording.header.briefings[robot])) return [];
    const words = (readings) => (readings[key] === null ? "no reading" : describe(readings[key]));
    const value = make("dd", {}, isCurrent ? words(turn.percept) : "–");
    if (isCurrent && turn.truth && words(turn.truth) !== words(turn.percept)) {
      value.append(make("mark", {}, `noise: truly ${words(turn.truth)}`));
    }
    return [make("dt", {}, label), value];
  });
  byId("percept").replaceChildren(...rows);
  setText(byId("action"), isCurrent ? turn.action : turn?.action === "stop" ? "stopped" : "");
  setText(byId("happened"), news(recording, frame));
}

function news(recording, frame) {
  const { last, header } = recording;
  if (recording.isLast(frame)) return last?.ending ?? "The run was cut short";
  const turns = header.agents.map((_, robot) => recording.turnOf(robot)).filter((turn) => turn?.frame === frame);
  return turns.flatMap((turn) => turn.mishaps ?? []).map(({ kind }) => FAULTS[kind]).join(". ");
}
