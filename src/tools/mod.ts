// The tools: one file or folder for each, by its exact name, and one line in catalog.ts. reference/ holds the tools of
// the reference profile. No tool imports another: what two of them share lives in toolkit/ or operations/.
//
// Every definition loads at the start, so a tool names its slow imports in `load`.
