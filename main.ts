import { main } from "./src/cli/main.ts";

// Not awaited: in a bundle the lazy parts import this module, and would wait for it for ever.
main(Deno.args).then(Deno.exit);
