import type { GitAnswer } from "../../threads/git_messages.ts";

/** What an action gives. */
export type Answer = Omit<GitAnswer, "repository">;
