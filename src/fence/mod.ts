// Confines the core. `Sandbox` is made once per process: it starts the broker, applies Landlock and revokes spare Deno
// permissions. plan_launch.ts decides each core's permissions and Landlock rules. `Fence` passes calls to the core, and
// replaces it when it dies or when the roots or the store change. Landlock rules can never be widened, so a core for
// other roots is started by a launcher Worker, under the broker.
