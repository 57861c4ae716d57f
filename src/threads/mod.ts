// How the threads talk. The main thread, the core and the broker share no objects: each serves an interface over a
// port (`Rpc`), and each interface has one `*_messages.ts` file, which both sides import in place of each other.
//
// Within the core, calls share one thread. Each is a `Job`, through which long work yields, reports progress and learns
// that it was cancelled.
