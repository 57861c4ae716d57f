// What the core asks the broker about issues, and the answers. Both trackers use the same shapes.

/** Either `folder`, or `repo`. `host` may go with both. */
export interface IssuePlace {
  /** A real folder in a root, whose git remotes name the project. */
  folder?: string;
  /** OWNER/NAME, or GitLab's GROUP/SUBGROUP/NAME, as the agent wrote it. */
  repo?: string;
  /** GitHub's `hostname` or GitLab's `base_url`, as the agent wrote it. */
  host?: string;
}

/** Of issues for list, and of comments for view. `page` counts from 1, and `limit` is at most 100. */
export interface IssuePaging {
  limit: number;
  page: number;
}

export interface IssueFields {
  title?: string;
  body?: string;
  labels?: string[];
  assignees?: string[];
}

export type IssueOperation =
  /** Makes every check and names the project, without using the network. */
  | { action: "locate" }
  | { action: "list"; state: "open" | "closed" | "all"; labels?: string[]; assignees?: string[] } & IssuePaging
  | { action: "view"; number: number } & IssuePaging
  | { action: "create"; title: string } & IssueFields
  | { action: "edit"; number: number } & IssueFields
  | { action: "comment"; number: number; body: string }
  | { action: "close"; number: number; reason?: "completed" | "not_planned" }
  | { action: "reopen"; number: number };

export type IssueRequest = IssuePlace & IssueOperation;

export interface Issue {
  number: number;
  title: string;
  state: "open" | "closed";
  author: string;
  labels: string[];
  assignees: string[];
  /** ISO 8601. */
  updated: string;
  url: string;
  /** Only for view. */
  body?: string;
}

export interface IssueComment {
  author: string;
  /** ISO 8601. */
  created: string;
  body: string;
  /** On GitLab, a note that only the project's members can see. */
  internal?: boolean;
}

export interface IssueAnswer {
  /** Where the request went, as HOST/OWNER/NAME. It holds no credentials. */
  project: string;
  /** For list. */
  issues?: Issue[];
  /** For view, and for a change whose answer shows the issue as it now is. */
  issue?: Issue;
  /** For view, oldest first. */
  comments?: IssueComment[];
  /** For list and view: the tracker has a further page. */
  more?: boolean;
  /** For comment: its address, if the tracker gives one. */
  url?: string;
}

export function changesIssues({ action }: IssueOperation): boolean {
  return action !== "locate" && action !== "list" && action !== "view";
}
