// The WebAssembly that may be loaded. deno.json names the same packages, so that a run from source has them cached.
import { sha256 } from "../../../text/hash.ts";
import type { Grammar } from "../../../threads/broker_messages.ts";

export interface WasmModule {
  /** PACKAGE/VERSION/FILE on npm. */
  source: string;
  sha256: string;
}

export const MODULES: Readonly<Record<Grammar | "runtime" | "patterns" | "pdfium", WasmModule>> = {
  runtime: {
    source: "web-tree-sitter/0.27.2/web-tree-sitter.wasm",
    sha256: "488beeff7adb7fd7e21e97cc29a43dc6d031977755eda892d6d96c7f456cfdec",
  },
  pdfium: {
    source: "@embedpdf/pdfium/2.15.1/dist/pdfium.wasm",
    sha256: "5e4cd023c3dad4a895b3571ca573d3fc51bac6de48360d95283134385b954eaa",
  },
  patterns: {
    source: "@ast-grep/wasm/0.45.3/wasm_bg.wasm",
    sha256: "1e4c5bc4ce0f7ed50cf42566b27b2e5ae60c8731963cdd84a4d86f0729e04fd2",
  },
  python: {
    source: "tree-sitter-python/0.25.0/tree-sitter-python.wasm",
    sha256: "16108b50df4ee9a30168794252ab55e7c93bfc5765d7fa0aa3e335752c515f47",
  },
  javascript: {
    source: "tree-sitter-javascript/0.25.0/tree-sitter-javascript.wasm",
    sha256: "5fb488d0cabb4775a594bab85682de5ad6ce83c0d6ac997a9f82dd084d571240",
  },
  typescript: {
    source: "tree-sitter-typescript/0.23.2/tree-sitter-typescript.wasm",
    sha256: "778025db5a8be0e70f8ccc3671e486dfeddd048c25d9e8a70c26de2e1bf6f97d",
  },
  tsx: {
    source: "tree-sitter-typescript/0.23.2/tree-sitter-tsx.wasm",
    sha256: "79e5da75ea62855a0cd67177685f0164eac87d5f630b3cbe1e0a099751ad30f8",
  },
  go: {
    source: "tree-sitter-go/0.25.0/tree-sitter-go.wasm",
    sha256: "9504573f352b20be7f2f1911754d710622aedc15afff16d5ed8fb5645681aee7",
  },
  rust: {
    source: "tree-sitter-rust/0.24.0/tree-sitter-rust.wasm",
    sha256: "f65f354215611fd94ad34134b3427eb3d58cbb745df7b6509ba722184db73d57",
  },
  c: {
    source: "tree-sitter-c/0.24.1/tree-sitter-c.wasm",
    sha256: "c852c2a85ebf2beb636aa3b0ef7f7e70458684d74f6741b20dcb296885bed9f9",
  },
  cpp: {
    source: "tree-sitter-cpp/0.23.4/tree-sitter-cpp.wasm",
    sha256: "174eb0deb75b2ec7881bcacda9f995648d8e683956e5c2267e69ab6dc503fcbf",
  },
  java: {
    source: "tree-sitter-java/0.23.5/tree-sitter-java.wasm",
    sha256: "4fdeac4ca6ca089f06c6f7e562abcac1733cd465728cc7031ebb73c2019122c4",
  },
  ruby: {
    source: "tree-sitter-ruby/0.23.1/tree-sitter-ruby.wasm",
    sha256: "09a96427d7c72f0613ed470cd9812223fc4a91d6a9c025c0235cc6bd59ff96f4",
  },
  php: {
    source: "tree-sitter-php/0.24.2/tree-sitter-php.wasm",
    sha256: "d4df6a6ff08c87c3ec4f9cbb785fe09998a0cb570e03f57d7b19b3acfb146aa7",
  },
  bash: {
    source: "tree-sitter-bash/0.25.1/tree-sitter-bash.wasm",
    sha256: "8292919c88a0f7d3fb31d0cd0253ca5a9531bc1ede82b0537f2c63dd8abe6a7a",
  },
  powershell: {
    source: "tree-sitter-powershell/0.26.4/tree-sitter-powershell.wasm",
    sha256: "796124137f0500e59713fd9dccda6812ff73d25f22e33430b1c5af6e132efa5e",
  },
  kotlin: {
    source: "@tree-sitter-grammars/tree-sitter-kotlin/1.1.0/tree-sitter-kotlin.wasm",
    sha256: "7009d69453bc8735e438b2818a633efb21c88f99782769abba60dffedfab73f7",
  },
  csharp: {
    source: "tree-sitter-c-sharp/0.24.0/tree-sitter-c_sharp.wasm",
    sha256: "e137386fcdfc2562a058f8048c76ab77b0663a318cb62d8026cd4d2e94944231",
  },
};

/** A module's file name beside the bundle. */
export function packedName(name: string): string {
  return name === "pdfium" ? "pdfium.wasm.gz" : `tree-sitter-${name}.wasm.gz`;
}

export function isGenuine(bytes: Uint8Array, module: WasmModule): boolean {
  return sha256(bytes) === module.sha256;
}
