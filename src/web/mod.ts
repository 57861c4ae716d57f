// The review page, on which a person sees what agents changed and takes it back.
//
// server.ts listens on loopback and lets in only the holder of the secret address. routes.ts turns the page's requests
// into questions for the history service and calls of the `backup` tool, so there is no history logic here and every
// change passes the same fences as an agent's. page/ runs in the browser, and is bundled by itself. api.ts has the
// types that the two sides share.
