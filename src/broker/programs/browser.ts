import { programOnPath } from "./installed.ts";

/** The programs that open an address in the user's browser, each with the arguments before the address. */
const OPENERS: Partial<Record<typeof Deno.build.os, string[][]>> = {
  darwin: [["open"]],
  windows: [["rundll32", "url.dll,FileProtocolHandler"]],
  // Inside WSL the browser is Windows'.
  linux: [["wslview"], ["rundll32.exe", "url.dll,FileProtocolHandler"], ["xdg-open"]],
};

/** Opens an address with a program from a folder that is `trusted`. False if there is none. */
export function openInBrowser(address: string, trusted: (real: string) => boolean): boolean {
  for (const [name, ...args] of OPENERS[Deno.build.os] ?? []) {
    const program = programOnPath(name, trusted);
    if (!program) continue;
    // Detached, so that Ctrl-C does not close a browser that this started.
    new Deno.Command(program, {
      args: [...args, address],
      stdin: "null",
      stdout: "null",
      stderr: "null",
      detached: true,
    })
      .spawn().unref();
    return true;
  }
  return false;
}
