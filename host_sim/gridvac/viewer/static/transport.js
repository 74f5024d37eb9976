// The playback buttons and their keys.

import { byId, readable } from "./dom.js";
import { SPEEDS } from "./player.js";

const LEAP = 100; // steps, for an arrow key with Shift

export function wireTransport(player, restart) {
  const toggle = () => player.play(!player.playing);
  const setSpeed = (speed) => {
    player.speed = speed;
    player.refresh();
  };
  byId("speed").append(...SPEEDS.map((speed) => new Option(`${readable(speed)} / s`, speed)));
  byId("speed").onchange = (event) => setSpeed(Number(event.target.value));
  byId("play").onclick = toggle;
  byId("step").onclick = () => player.step(1);
  byId("back").onclick = () => player.step(-1);
  byId("restart").onclick = restart;
  byId("timeline").oninput = (event) => {
    player.playing = false;
    player.seek(event.target.valueAsNumber);
  };

  const keys = {
    " ": toggle,
    arrowright: (event) => player.step(event.shiftKey ? LEAP : 1),
    arrowleft: (event) => player.step(event.shiftKey ? -LEAP : -1),
    home: () => player.seek(0),
    end: () => player.goToTheEnd(),
    r: restart,
    ...Object.fromEntries(SPEEDS.map((speed, index) => [index + 1, () => setSpeed(speed)])),
  };
  // A control that was clicked keeps the focus, but only one reached by Tab keeps its keys.
  let isTabbing = true;
  document.addEventListener("pointerdown", () => (isTabbing = false));
  document.addEventListener("keydown", (event) => {
    const action = keys[event.key?.toLowerCase()];
    const { key, target } = event;
    if (key === "Tab") isTabbing = true;
    const isTyping = key !== " " && target.matches("[type=number]");
    const worksAControl = isTabbing && target.matches(key === " " ? "select, [type=radio], button" : "select, [type=radio]");
    if (!action || isTyping || worksAControl || !byId("transport").checkVisibility()) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (!isTabbing) target.blur();
    action(event);
  });
}
