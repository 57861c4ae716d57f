import { Hono } from "hono";
import * as z from "zod";
import { currentMachine } from "../fence/machine.ts";
import { auditEntries, type AuditEntry } from "../host/audit/read.ts";
import type { Caller, Session } from "../host/session.ts";
import { overlap } from "../journal/scope.ts";
import type { CallReply } from "../threads/core_messages.ts";
import type { BackupResult } from "../tools/backup/mod.ts";
import type { FileRecord } from "../toolkit/report/file_record.ts";
import type { ActionResult, Failure, Queries } from "./api.ts";

const CLIENT = "review page";
const text = z.string().max(4096).optional();
const limit = z.int().min(1).max(50_000);
const flags = { dry_run: z.boolean(), force: z.boolean() };

const REQUESTS: { [Name in keyof Queries]: z.ZodType<Queries[Name]["request"]> } = {
  about: z.object({}),
  timeline: z.object({ path: text, client: text, tool: text, offset: z.int().min(0).optional(), limit }),
  change: z.object({ id: z.string() }),
  diff: z.object({ change: text, from: text, path: text }),
  trash: z.object({ limit }),
  activity: z.object({ limit, refused: z.boolean() }),
  act: z.discriminatedUnion("action", [
    z.object({ action: z.literal("revert"), backup_id: z.string(), file_path: text, ...flags }),
    z.object({ action: z.literal("rollback"), name: z.string(), ...flags }),
    z.object({ action: z.literal("restore_trash"), sd_id: z.string(), ...flags }),
  ]),
};

class Refused extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

type Handlers = { [Name in keyof Queries]: (request: Queries[Name]["request"]) => Promise<Queries[Name]["answer"]> };

/** One POST route for each query. `roots` are real paths. A refusal is a 422 with a `Failure`. */
export function apiRoutes(session: Session, roots: string[]): Hono {
  const app = new Hono();
  const handlers = handlersFor(session, roots);
  for (const name of Object.keys(REQUESTS) as (keyof Queries)[]) {
    app.post(`/${name}`, async (context) => {
      const request = REQUESTS[name].safeParse(await context.req.json().catch(() => undefined));
      if (!request.success) return context.json({ code: "VALIDATION", message: z.prettifyError(request.error) }, 400);
      try {
        return context.json(await handlers[name](request.data as never));
      } catch (error) {
        if (error instanceof Refused) return context.json(error.failure, 422);
        throw error;
      }
    });
  }
  return app;
}

function handlersFor(session: Session, roots: string[]): Handlers {
  const { logDir, readonly } = session.settings;
  const machine = currentMachine();
  // The page has already shown the person what will happen, and they have said yes.
  const caller: Caller = {
    client: CLIENT,
    signal: new AbortController().signal,
    approve: () => Promise.resolve("approved"),
  };
  // The page asks every second or two, which would drown the audit log.
  const ask = async <Answer>(name: string, request?: object): Promise<Answer> =>
    succeeded(await session.call("backup", {}, { ...caller, skipsAudit: true }, { name, request })).answer as Answer;
  return {
    about: () => Promise.resolve({ roots, hasAuditLog: logDir !== undefined, isReadOnly: readonly }),
    timeline: async ({ path, ...filter }) => ({
      ...await ask<Queries["timeline"]["answer"]>("list", { ...filter, pathText: path }),
      ...await ask<object>("interruptions"),
    }),
    change: (request) => ask("describe", request),
    diff: (request) => ask("view", request),
    trash: (request) => ask("trash", request),
    activity: ({ limit, refused }) => {
      const entries = logDir === undefined ? [].values() : auditEntries(logDir);
      const isWanted = ({ root, code }: AuditEntry): boolean =>
        (!refused || code !== undefined) && (root === undefined || roots.some((ours) => overlap(ours, root, machine)));
      return Promise.resolve(entries.filter(isWanted).take(limit).toArray());
    },
    act: async (args) =>
      resultOf(succeeded(await session.call("backup", { ...args }, caller)).structuredContent as BackupResult),
  };
}

function succeeded(reply: CallReply): CallReply {
  const [block] = reply.content;
  if (reply.isError && block.type === "text") throw new Refused(JSON.parse(block.text).error);
  return reply;
}

/** The result of a change to one file has that file's fields in place of a list. */
function resultOf(result: BackupResult): ActionResult {
  const files = result.files ?? (result.action ? [result as FileRecord] : []);
  return { id: result.backup_id, files, more: result.hidden_count ?? 0 };
}
