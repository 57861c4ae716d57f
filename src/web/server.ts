// The page's HTTP server. Everything lies under a secret path, and only loopback can reach it.
import { randomBytes } from "node:crypto";
import { Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { timingSafeEqual } from "hono/utils/buffer";
import { messageOf, StartError } from "../base/errors.ts";
import type { Assets } from "./assets.ts";

const HOST = "127.0.0.1";
const NONE = ["'none'"];
const SELF = ["'self'"];

const HTML = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>fencefs review</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="page.css">
<script type="module" src="page.js"></script>
<noscript>This page needs JavaScript.</noscript>
</html>`;

export interface ReviewServer {
  /** Whoever has it can see and do everything. */
  address: string;
  /** Leads to `address`, once. Other users can read a browser's command line, so the browser is given this one. */
  oneTimeAddress: string;
  /** Requests wait until this is called. */
  serve(api: Hono): void;
}

/** Opens the port. Call it before the fences go up, which take the network permission away. */
export function listen(port: number, assets: Assets): ReviewServer {
  const [secret, ticket] = [randomToken(), randomToken()];
  const ready = Promise.withResolvers<Hono>();
  let server: Deno.HttpServer<Deno.NetAddr>;
  try {
    server = Deno.serve(
      { hostname: HOST, port, onListen: () => {} },
      async (request) => (await ready.promise).fetch(request),
    );
  } catch (error) {
    throw new StartError(`The review page cannot open port ${port}: ${messageOf(error)}. Name another with --port.`);
  }
  const origin = new URL(`http://${HOST}:${server.addr.port}`).origin;
  return {
    address: `${origin}/${secret}/`,
    oneTimeAddress: `${origin}/${ticket}`,
    serve: (api) => ready.resolve(site({ origin, secret, ticket }, assets, api)),
  };
}

function site(
  { origin, secret, ticket }: Record<"origin" | "secret" | "ticket", string>,
  assets: Assets,
  api: Hono,
): Hono {
  const app = new Hono();
  let isTicketUsed = false;
  app.use(secureHeaders({
    strictTransportSecurity: false,
    // With "no-referrer" a browser may send `Origin: null` even to the page's own server.
    referrerPolicy: "same-origin",
    contentSecurityPolicy: {
      defaultSrc: NONE,
      scriptSrc: SELF,
      styleSrc: SELF,
      connectSrc: SELF,
      imgSrc: ["data:"],
      baseUri: NONE,
      formAction: NONE,
      frameAncestors: NONE,
    },
  }));
  app.use(async (context, next) => {
    context.header("Cache-Control", "no-store");
    // The Host check stops a site that points its own name at 127.0.0.1.
    const isOurs = `http://${context.req.header("Host")}` === origin &&
      (context.req.header("Origin") ?? origin) === origin;
    const token = context.req.path.split("/")[1];
    if (isOurs && await timingSafeEqual(token, secret)) return await next();
    if (isOurs && await timingSafeEqual(token, ticket) && !isTicketUsed) {
      isTicketUsed = true;
      return context.redirect(`/${secret}/`);
    }
    return context.text("Open the address that `fencefs review` printed.", 403);
  });
  app.get("/:secret", (context) => context.redirect(`/${secret}/`));
  app.get("/:secret/", (context) => context.html(HTML));
  app.get(
    "/:secret/page.js",
    (context) => context.body(assets.script, 200, { "Content-Type": "text/javascript; charset=utf-8" }),
  );
  app.get(
    "/:secret/page.css",
    (context) => context.body(assets.style, 200, { "Content-Type": "text/css; charset=utf-8" }),
  );
  return app.route("/:secret/api", api);
}

function randomToken(): string {
  return randomBytes(24).toString("base64url");
}
