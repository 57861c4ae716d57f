// How the threads talk. The main thread, the core and the broker share no objects: each serves an interface over a
// port (`Rpc`), and each interface has one `*_messages.ts` file, which both sides import in place of each other.
//
// Within the core, calls share one thread. Each is a `Job`, through which long work yields, reports progress and learns
// that it was cancelled. Work that cannot yield, such as a regex, is a `Task`. `compute` runs it inline or in a Worker
// of the `ComputePool`, and charges the job's `TimeBudget`.
