/** The list or object that a string spells. Any other value comes back as it is. */
export function fromJson(value: unknown): unknown {
  try {
    return typeof value === "string" && /^\s*[[{]/.test(value) ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}
