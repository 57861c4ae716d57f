// The one place that sends the token. Every text that comes back has the token taken out.
import { Buffer } from "node:buffer";
import { getCACertificates } from "node:tls";
import { messageOf, ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { failureOf } from "./failures.ts";
import type { Project } from "./project.ts";
import type { Token } from "./token.ts";

const MAY_HAVE_ARRIVED = "The change may have been made: view the issue before you try again.";

let client: Deno.HttpClient | undefined;

export interface Reply {
  json: unknown;
  /** There is a further page. */
  more: boolean;
}

/** The issues of one project, for one call. Its requests share one time limit. */
export class IssuesApi {
  readonly #project: Project;
  readonly #token?: Token;
  readonly #signal = AbortSignal.timeout(LIMITS.gitlabTime.value);

  constructor(project: Project, token: Token | undefined) {
    this.#project = project;
    this.#token = token;
  }

  /** @param fields The query of a GET, or the body of a change. */
  async send(
    method: "GET" | "POST" | "PUT",
    route: string,
    fields: Record<string, string | number | undefined> = {},
  ): Promise<Reply> {
    const { site, path } = this.#project;
    const url = new URL(`api/v4/projects/${encodeURIComponent(path)}/issues${route}`, site);
    const body = method === "GET" ? undefined : JSON.stringify(fields);
    for (const [name, value] of Object.entries(body ? {} : fields)) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    try {
      const headers = this.#headers();
      client ??= Deno.createHttpClient({ caCerts: systemCertificates() });
      const response = await fetch(url, { client, method, headers, body, redirect: "manual", signal: this.#signal });
      const json = this.#parse(await boundedText(response));
      if (!response.ok) throw failureOf(response, json, this.#token !== undefined);
      const { headers: got } = response;
      return { json, more: Boolean(got.get("x-next-page")) || /rel="next"/.test(got.get("link") ?? "") };
    } catch (error) {
      const failure = error instanceof ToolError ? error : this.#unreachable(error);
      const { code, message, details } = failure;
      // Only a refusal shows that a change was not made.
      if (method === "GET" || Number(details.http_status) < 500) throw failure;
      throw new ToolError(code, message, MAY_HAVE_ARRIVED, { ...details, retryable: false });
    }
  }

  #headers(): Headers {
    const headers = new Headers({ accept: "application/json", "content-type": "application/json" });
    if (this.#token?.oauth) headers.set("authorization", `Bearer ${this.#token.secret}`);
    else if (this.#token) headers.set("private-token", this.#token.secret);
    return headers;
  }

  #parse(text: string): unknown {
    try {
      return JSON.parse(text, (_name, value) => typeof value === "string" ? this.#masked(value) : value);
    } catch {
      return undefined;
    }
  }

  #masked(text: string): string {
    return (this.#token ? text.replaceAll(this.#token.secret, "***") : text).toWellFormed();
  }

  #unreachable(error: unknown): ToolError {
    const { origin } = this.#project.site;
    if (this.#signal.aborted) {
      const message = `${origin} did not answer within ${LIMITS.gitlabTime.text}.`;
      return new ToolError("TIMEOUT", message, "Try again later.", { retryable: true });
    }
    const reason = this.#masked(messageOf(error instanceof Error && error.cause || error));
    return new ToolError("IO", `${origin} could not be reached: ${reason}`, "Check the address and the network.");
  }
}

/** Deno alone trusts only Mozilla's authorities, and so no company's own. */
function systemCertificates(): string[] {
  try {
    return getCACertificates("system");
  } catch {
    // SSL_CERT_FILE names a missing file, or Deno's permissions do not allow reading it.
    return [];
  }
}

async function boundedText({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > LIMITS.gitlabAnswer.value) {
      throw new ToolError("TOO_LARGE", `GitLab's answer is over ${LIMITS.gitlabAnswer.text}.`, "Give a smaller limit.");
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
