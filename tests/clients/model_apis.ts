// The four model APIs, as far as a scripted model needs them. Each has:
//   matches(path)    Whether a request asks for the model's next turn.
//   results(body)    The tool results in it, oldest first.
//   events(call, id) The stream that makes one call, `{ name, args }`, or that ends the talk if there is none.

const DONE = "Done.";

export const MESSAGES = {
  matches: (path) => path.endsWith("/v1/messages"),
  results: ({ messages }) => messages.flatMap(({ content }) => content).filter(({ type }) => type === "tool_result"),
  events(call, id) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [content_block, delta] = call
      ? [
        { type: "tool_use", id, name: call.name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(call.args) },
      ]
      : [{ type: "text", text: "" }, { type: "text_delta", text: DONE }];
    return [
      { type: "message_start", message: { id, type: "message", role: "assistant", model: "mock", content: [], usage } },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
};

/** `args` is the text that a free-form tool takes. */
export const RESPONSES = {
  matches: (path) => path.endsWith("/responses"),
  results: ({ input }) => input.filter(({ type }) => type?.endsWith("_call_output")),
  events(call, id) {
    const item = call
      ? { type: "custom_tool_call", call_id: id, name: call.name, input: call.args }
      : { type: "message", role: "assistant", content: [{ type: "output_text", text: DONE }] };
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id } },
    ];
  },
};

export const GENERATE_CONTENT = {
  matches: (path) => path.endsWith(":streamGenerateContent"),
  results: ({ contents }) => contents.flatMap(({ parts }) => parts).filter((part) => part.functionResponse),
  events(call) {
    const parts = [call ? { functionCall: call } : { text: DONE }];
    return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] }];
  },
};

export const CHAT_COMPLETIONS = {
  matches: (path) => path.endsWith("/chat/completions"),
  results: ({ messages }) => messages.filter(({ role }) => role === "tool"),
  events(call, id) {
    const called = call && { name: call.name, arguments: JSON.stringify(call.args) };
    const delta = call ? { tool_calls: [{ index: 0, id, type: "function", function: called }] } : { content: DONE };
    return [
      { id, choices: [{ index: 0, delta: { role: "assistant", ...delta } }] },
      { id, choices: [{ index: 0, delta: {}, finish_reason: call ? "tool_calls" : "stop" }] },
    ];
  },
};
