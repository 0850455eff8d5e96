// A chart that the server drew, with every name in it already escaped.
import { html } from "../dom.js";

export function chart(source, croppedTop = 0) {
  // The page's security policy forbids style attributes, and its own sheet sizes the chart.
  const unstyled = source.replace(/^(\s*<svg[^>]*?) style="[^"]*"/, "$1").trim();
  const picture = new DOMParser().parseFromString(unstyled, "image/svg+xml").documentElement;
  const [left, top, width, height] = picture.getAttribute("viewBox").split(" ").map(Number);
  picture.setAttribute("viewBox", `${left} ${top + croppedTop} ${width} ${height - croppedTop}`);
  picture.removeAttribute("height");
  return html("div.chart", picture);
}
