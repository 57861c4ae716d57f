// The Worker that runs every call, inside the fences. The main thread replaces it when the roots change.
//
// A call goes from `createCore` to the `Dispatcher`, which reads its arguments and, if it may change something, gives
// it a `Turn` before any `await`. That is why a client's changes take effect in the order sent. The tool then runs with
// a context whose `change` is the only way to a commit (change.ts). Last, reply.ts bounds the result or codes the error.
