// The playback buttons and their keys.

import { byId, readable } from "./dom.js";
import { SPEEDS } from "./player.js";

const LEAP = 100;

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
    end: () => player.seek(player.live ? player.lastFrame : Infinity),
    r: restart,
    ...Object.fromEntries(SPEEDS.map((speed, index) => [index + 1, () => setSpeed(speed)])),
  };
  // After a click, Space should play, and not press that button again.
  document.addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
  document.addEventListener("keydown", (event) => {
    const action = keys[event.key.toLowerCase()];
    const isTyping = event.target.matches("select, input:not([type=range])");
    const pressesAButton = event.key === " " && event.target.matches("button");
    if (!action || isTyping || pressesAButton || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  });
}
