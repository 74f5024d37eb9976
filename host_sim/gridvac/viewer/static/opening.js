// Files that the user chooses or drops: a map, a scenario or a trace.

import { addMessage, byId } from "./dom.js";
import { check } from "./form.js";
import { upload } from "./server.js";

/** Read here, or a file that cannot be read would look like a server that does not answer. */
async function contentOf(file) {
  try {
    return new Blob([await file.arrayBuffer()]);
  } catch {
    throw new Error(`${file.name} cannot be read. If it has changed, open it again.`);
  }
}

/** `openMap` takes a map's rows and name, and `openWorld` the request that shows a scenario or a trace. */
export function wireOpening({ image_suffixes: imageSuffixes, max_upload_mb: mostMb }, inTurn, openMap, openWorld) {
  let files = [];

  async function open() {
    if (files.reduce((bytes, file) => bytes + file.size, 0) > mostMb * 2 ** 20) {
      throw new Error(`The page opens up to ${mostMb} MB. Give a larger trace to gridvac view.`);
    }
    const body = new FormData();
    for (const file of files) body.append("files", await contentOf(file), file.name);
    const hasSuffix = (suffix) => files.some((file) => file.name.toLowerCase().endsWith(suffix));
    const isBareImage = files.length === 1 && imageSuffixes.some(hasSuffix);
    byId("scale").hidden = !isBareImage; // even if it is refused: the scale may be why
    if (isBareImage) {
      check(byId("pixel-mm"));
      body.append("pixel_mm", byId("pixel-mm").value);
    }
    const isTrace = files.length === 1 && (await files[0].slice(0, 8).text()).startsWith("{") && !hasSuffix(".yaml");
    const isWorld = isTrace || hasSuffix(".jsonl") || hasSuffix(".toml");
    const { warnings = [], ...opened } = await upload(isWorld ? "worlds" : "maps", body);
    warnings.forEach(addMessage);
    await (isWorld ? openWorld : openMap)(opened);
  }

  function choose(chosen) {
    if (!chosen.length) return;
    files = [...chosen];
    inTurn(open);
  }

  byId("open").onclick = () => byId("map-files").click();
  byId("map-files").onchange = (event) => {
    choose(event.target.files);
    event.target.value = ""; // so that the same file can be chosen again
  };
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    event.preventDefault(); // the browser would leave the page for the file
    choose(event.dataTransfer.files);
  };
  byId("pixel-mm").onchange = () => inTurn(open);
  byId("pixel-mm").addEventListener("keydown", (event) => event.key === "Enter" && event.target.blur());
}
