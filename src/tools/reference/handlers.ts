// What the reference profile loads at its first call.
export { edit, makeFolder, move, write } from "./changing.ts";
export { info, list, listRoots, listWithSizes } from "./listing.ts";
export { readMedia, readSeveral, readText } from "./reading.ts";
export { search, tree } from "./walking.ts";
