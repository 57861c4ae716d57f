/** A model on loopback that makes call N of its script when a request holds N tool results. */
export class MockModel {
  /** Each result as the model first got it. */
  results = [];
  /** The request that held the most results. */
  lastRequest;

  constructor(api, script) {
    this.server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
      if (request.method !== "POST" || !api.matches(new URL(request.url).pathname)) {
        return new Response("{}", { status: 404 });
      }
      const body = await request.json();
      const results = api.results(body);
      if (results.length >= this.results.length) this.lastRequest = body;
      this.results.push(...results.slice(this.results.length));
      const events = api.events(script[results.length], `call_${crypto.randomUUID().slice(0, 8)}`);
      return new Response(events.map(asServerEvent).join(""), { headers: { "content-type": "text/event-stream" } });
    });
    this.url = `http://127.0.0.1:${this.server.addr.port}`;
  }

  [Symbol.asyncDispose]() {
    return this.server.shutdown();
  }
}

function asServerEvent(event) {
  return `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}
