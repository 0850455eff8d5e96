// Numbers and game terms in words.

/** Never rounds to a certainty that is not one. */
export function percent(chance) {
  if (chance > 0 && chance < 0.001) return "<0.1%";
  if (chance > 0.999 && chance < 1) return ">99.9%";
  return `${(chance * 100).toFixed(1)}%`;
}

/** A change of chance, in percentage points. */
export function points(change) {
  const size = Math.abs(change * 100).toFixed(1);
  return size === "0.0" ? size : `${change < 0 ? "−" : "+"}${size}`;
}

export const plusMinus = (margin) => `± ${(margin * 100).toFixed(1)}`;

export const count = (amount, one, many = `${one}s`) =>
  `${amount.toLocaleString("en")} ${amount === 1 ? one : many}`;

export const armies = (amount) => count(amount, "army", "armies");

export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

/** One of the server's own words, as a title. */
export const titled = (word) =>
  word === "risiko" ? "RisiKo!" : capitalised(word.replaceAll("_", " "));

export const listed = (names) => new Intl.ListFormat("en-GB").format(names);

export function missionText(mission) {
  if (mission.continents) {
    const named = mission.continents.filter((name) => name !== "any");
    const open = mission.continents.length - named.length;
    const other = named.length > 0 ? "other " : "";
    const any = open > 1 ? `any ${open} ${other}continents` : `any ${other}continent`;
    return `Hold ${listed(open > 0 ? [...named, any] : named)}`;
  }
  if (mission.destroy) return `Destroy ${mission.destroy}`;
  const garrison = mission.armies ? ` with ${mission.armies} armies each` : "";
  return `Hold ${mission.territories} territories${garrison}`;
}
