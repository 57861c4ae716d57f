// Makes each change atomic, and records it so that it can be undone. A tool fills a `Plan` (plan/), which changes
// nothing. commit.ts runs the guards, records the plan's steps and contents in the store (store/), and applies them
// (steps/). If a step fails, the earlier ones are reverted, which is called unwinding. After a crash, the next server
// to take the lock unwinds the change. Undoing a finished change is the job of history/, and is a new change.
