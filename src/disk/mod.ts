// The core's only access to the file system. Its functions take an `AllowedPath`, so a path that the policy has not
// checked does not compile. The exceptions are probe.ts, for the policy itself, and fence_probe.ts, for doctor. Only
// the journal may import changing/.
