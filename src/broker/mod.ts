// The Worker outside the fences. It does what the core may not: it runs programs (git, gh, ripgrep), uses the network,
// makes links, copies ACLs and reads shipped assets. service.ts lists the requests. The core is not trusted, so each
// request is checked again, against a `Scope` that comes from the main thread.
