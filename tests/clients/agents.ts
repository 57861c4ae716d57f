// How to run each agent without a person, by its name in `fencefs config`. Each has:
//   api             The model API that it speaks.
//   opening         Calls that the model makes first, to find the tools.
//   call            How the model spells a call of one of our tools.
//   approval        How a change that needs approval ends: "applied", or the error's code.
//   run             Puts the printed entry where `config` says, and runs the agent against the model at `url`.
import { CHAT_COMPLETIONS, GENERATE_CONTENT, MESSAGES, RESPONSES } from "./model_apis.ts";

const KEY = "made-up-key";
const PROMPT = "Work on the files.";
const json = (...parts) => JSON.stringify(Object.assign({}, ...parts));

/** Claude Code's hook stands in for the person. It keeps the question, and ticks the box. */
const APPROVING_HOOK = `cat > "$HOME/question.json"; echo '${
  json({ hookSpecificOutput: { hookEventName: "Elicitation", action: "accept", content: { approve: true } } })
}'`;

export const AGENTS = {
  "claude-code": {
    api: MESSAGES,
    opening: (tools) => [
      { name: "ToolSearch", args: { query: `select:${tools.map((tool) => `mcp__fencefs__${tool}`)}` } },
    ],
    call: (tool, args) => ({ name: `mcp__fencefs__${tool}`, args }),
    approval: "applied",
    run(sandbox, entry, url) {
      const hooks = { Elicitation: [{ hooks: [{ type: "command", command: APPROVING_HOOK }] }] };
      sandbox.write({ ".claude.json": entry, ".claude/settings.json": json({ hooks }) });
      return sandbox.run(["claude", "--print", PROMPT, "--allowedTools", "mcp__fencefs"], {
        ANTHROPIC_API_KEY: KEY,
        ANTHROPIC_BASE_URL: url,
        ENABLE_TOOL_SEARCH: "true",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      });
    },
  },
  "codex": {
    api: RESPONSES,
    opening: () => [{ name: "exec", args: "text(ALL_TOOLS.map(({ name }) => name).join())" }],
    call: (tool, args) => ({
      name: "exec",
      args: `const { content } = await tools.mcp__fencefs__${tool}(${JSON.stringify(args)});\n` +
        'for (const block of content) block.type === "image" ? image(block) : text(block.text);',
    }),
    // Nobody is there to tick the box, and bypass mode must not do it.
    approval: "APPROVAL_DENIED",
    run(sandbox, entry, url) {
      const provider = `model_providers.mock = { name = "mock", base_url = "${url}/v1", env_key = "MOCK_KEY" }`;
      // Codex would otherwise make its first request before a busy machine has started the server.
      const settings = ['model_provider = "mock"', provider, "mcp_optional_startup_grace_ms = 30000"];
      sandbox.write({ ".codex/config.toml": [...settings, entry].join("\n") });
      const flags = ["--skip-git-repo-check", "--dangerously-bypass-approvals-and-sandbox"];
      return sandbox.run(["codex", "exec", ...flags, PROMPT], { MOCK_KEY: KEY });
    },
  },
  "gemini": {
    api: GENERATE_CONTENT,
    call: (tool, args) => ({ name: `mcp_fencefs_${tool}`, args }),
    approval: "APPROVAL_REQUIRED",
    run(sandbox, entry, url) {
      const settings = {
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
      };
      sandbox.write({
        ".gemini/settings.json": json(settings, JSON.parse(entry)),
        ".gemini/trustedFolders.json": json({ [`${sandbox.home}/work`]: "TRUST_FOLDER" }),
      });
      return sandbox.run(["gemini", "--yolo", "--model", "gemini-2.5-pro", "--prompt", PROMPT], {
        GEMINI_API_KEY: KEY,
        GOOGLE_GEMINI_BASE_URL: url,
      });
    },
  },
  "opencode": {
    api: CHAT_COMPLETIONS,
    call: (tool, args) => ({ name: `fencefs_${tool}`, args }),
    approval: "APPROVAL_REQUIRED",
    run(sandbox, entry, url) {
      const models = { mock: { modalities: { input: ["text", "image"], output: ["text"] } } };
      const mock = { npm: "@ai-sdk/openai-compatible", options: { baseURL: `${url}/v1`, apiKey: KEY }, models };
      sandbox.write({ ".config/opencode/opencode.json": json({ provider: { mock } }, JSON.parse(entry)) });
      return sandbox.run(["opencode", "run", "--model", "mock/mock", "--title", "test", PROMPT], {
        OPENCODE_DISABLE_MODELS_FETCH: "1",
        OPENCODE_DISABLE_AUTOUPDATE: "1",
      });
    },
  },
};
