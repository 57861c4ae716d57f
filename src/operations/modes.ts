/** Sets or clears the execute bits of a mode. As in git, whoever may read may execute. */
export function withExecutable(mode: number, executable: boolean): number {
  return executable ? mode | (mode & 0o444) >> 2 : mode & ~0o111;
}
