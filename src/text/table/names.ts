export function isTableName(name: string): boolean {
  return /\.(csv|tsv)$/i.test(name);
}
