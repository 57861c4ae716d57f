import { Buffer } from "node:buffer";
import { tarHeader } from "../../support/archives.ts";
import { sparse, times } from "./inputs.ts";

/** A tar with one member, which is a hole. */
function withMember(call, margin = 0) {
  return {
    margin,
    prepare(scene, size) {
      sparse(scene, "a.tar", 512 + Math.ceil(size / 512) * 512 + 1024, tarHeader("a.bin", { size }));
      return { call };
    },
  };
}

export const ARCHIVE_CASES = {
  archiveMembers: {
    slow: true,
    prepare(scene, count) {
      const bytes = Buffer.concat([...times(count, (index) => tarHeader(`${index}.txt`)), Buffer.alloc(1024)]);
      scene.write({ "a.tar": bytes });
      return { bytes: bytes.length, call: ["read_file", { path: "a.tar" }] };
    },
  },
  readMember: withMember(["read_file", { path: "a.tar", member: "a.bin" }]),
  archiveContents: withMember(["archive", { action: "extract", path: "a.tar", dest_path: "out" }]),
  tarLength: withMember(["read_file", { path: "a.tar" }], 2048),
};
