// A process's memory, from Linux's /proc.
import fs from "node:fs";

function megabytes(pid, field) {
  return new RegExp(`${field}:\\s*(\\d+)`).exec(fs.readFileSync(`/proc/${pid}/status`, "utf8"))[1] / 1024;
}

export const peakMegabytes = (pid) => megabytes(pid, "VmHWM");
export const residentMegabytes = (pid) => megabytes(pid, "VmRSS");
