import { ON_WINDOWS, scenario } from "../support/scenario.ts";

export const UNDER_WINE = Deno.env.has("FENCEFS_TEST_WINE");

/** Like `scenario`, for what only Windows has. `lacking` names something else that is missing, and skips the test. */
export function windowsScenario(name, { lacking, ...options }, body) {
  const needed = ON_WINDOWS ? lacking : "Windows";
  scenario(needed ? `${name} (needs ${needed})` : name, { ...options, ignore: Boolean(needed) }, body);
}

export const undo = (scene) => scene.ok("backup", { action: "undo_last" });

/** What the holder of a file lets other processes do. */
export const SHARE = { nothing: 0, read: 1, write: 2 };

const GENERIC_READ = 0x8000_0000;
const OPEN_EXISTING = 3;
const INVALID_HANDLE = -1n;

/** Keeps a file open as editors and scanners do, until disposed. Deno's own `open` always shares everything. */
export function hold(path, sharing) {
  const kernel = Deno.dlopen("kernel32.dll", {
    CreateFileW: { parameters: ["buffer", "u32", "u32", "pointer", "u32", "u32", "pointer"], result: "i64" },
    CloseHandle: { parameters: ["i64"], result: "i32" },
  });
  const name = Uint16Array.from(`${path}\0`.split(""), (unit) => unit.charCodeAt(0));
  const handle = kernel.symbols.CreateFileW(name, GENERIC_READ, sharing, null, OPEN_EXISTING, 0, null);
  if (handle === INVALID_HANDLE) throw new Error(`${path} could not be held`);
  return {
    [Symbol.dispose]() {
      kernel.symbols.CloseHandle(handle);
      kernel.close();
    },
  };
}
