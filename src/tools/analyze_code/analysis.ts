import type { Finding } from "../../code/checks/finding.ts";
import type { Query } from "../../search/content/query.ts";

export interface Source {
  /** The path, as results name it. */
  name: string;
  /** Decoded, without a BOM. Lines end in LF or CRLF. */
  text: string;
}

export interface Heading {
  line: number;
  text: string;
}

export interface Located extends Finding {
  /** The first line of each definition that encloses it, outermost first. */
  enclosing?: Heading[];
}

export interface FileFindings {
  findings: Located[];
  /** The parser did not follow all of the file, so findings may be missing. */
  isPartial?: boolean;
}

/** One action, ready to be tried on file after file. */
export interface Analysis {
  /** What it finds, in the plural. */
  subject: string;
  /** Files without a match need not be opened. */
  query?: Query;
  /** Whether it has anything to say on a file of this name. */
  reads(name: string): boolean;
  /** It looks at every other text file too, but a protected one is no gap in its answer. */
  readsAnyText?: boolean;
  /** Sentences on what it could not judge. Ask after the last file. */
  notes?(): string[];
  examine(source: Source): Promise<FileFindings>;
  /** A finding in the text form, after its position. */
  describe(finding: Finding): string;
}
