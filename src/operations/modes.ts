/** As in git, only the right to run changes: it goes to whoever may read. */
export function withExecutable(mode: number, executable: boolean): number {
  return executable ? mode | (mode & 0o444) >> 2 : mode & ~0o111;
}
