// Decides what a path may be used for. `Policy.resolve` makes a caller's spelling absolute (spelling.ts), follows its
// links (locate.ts), applies the rules (rules.ts) and returns an `AllowedPath`, which only this folder can make. The
// platform is data, a `Machine`, so every platform's cases can be tested anywhere. volumes.ts probes where the disk
// ignores letter case.
