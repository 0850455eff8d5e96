// The controls that choose a map.
import { call, catalog } from "../api.js";
import { field, select } from "../controls.js";
import { html } from "../dom.js";
import { openButton } from "../files.js";
import { titled } from "../words.js";

/** A view's reader of map files; see main.js. */
export const mapReader = (onMap) => async (content) => {
  const map = await call("open_map", { content });
  return () => onMap(map);
};

export function mapPicker(map, onChange) {
  const choices = catalog.maps.map((name) => [name, titled(name)]);
  if (typeof map !== "string") choices.push([map, "From your file"]);
  return html(
    "div.fields",
    field("Map", select(choices, map, onChange)),
    openButton("Open a map…"),
  );
}
