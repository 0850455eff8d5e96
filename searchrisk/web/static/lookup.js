// Objects keyed by users' names, where a territory may be called "constructor".

export const own = (object, name) =>
  object && Object.hasOwn(object, name) ? object[name] : undefined;

/** A copy with each [name, value] passed through `change`, which returns null to drop it. */
export const remap = (object, change) =>
  Object.fromEntries(
    Object.entries(object ?? {})
      .map(change)
      .filter(Boolean),
  );

/** A copy of a list, which may be missing, with or without one item. */
export function withItem(list, item, isIn) {
  const others = (list ?? []).filter((each) => each !== item);
  return isIn ? [...others, item] : others;
}

/** A copy with one member set, or removed if the value is undefined. */
export const withMember = (object, name, value) =>
  remap({ ...object, [name]: value }, (entry) => (entry[1] === undefined ? null : entry));
