// The few settings of .editorconfig and .gitattributes that decide a file's bytes.

/** Settings for the files that match a glob. A value of "" takes back an earlier one. */
export interface Section {
  glob: string;
  settings: Record<string, string>;
}

export interface ProjectConfig {
  /** Files in folders further up do not count. */
  root: boolean;
  /** Later ones win. */
  sections: Section[];
}

function meaningfulLines(text: string): string[] {
  return text.split(/[\r\n]/).map((line) => line.trim()).filter((line) => line && !/^[#;]/.test(line));
}

export function parseEditorConfig(text: string): ProjectConfig {
  const preamble: Record<string, string> = {};
  const sections: Section[] = [];
  for (const line of meaningfulLines(text)) {
    if (line.startsWith("[") && line.endsWith("]")) {
      // Here `**` crosses folders even when it is only part of a segment, as in `lib/**.js`.
      sections.push({ glob: line.slice(1, -1).replace(/(?<=\/)\*\*(?=[^/*])/g, "**/*"), settings: {} });
    } else {
      const [key, value = ""] = line.toLowerCase().split("=", 2).map((part) => part.trim());
      (sections.at(-1)?.settings ?? preamble)[key] = value === "unset" ? "" : value;
    }
  }
  return { root: preamble.root === "true", sections };
}

export function parseGitAttributes(text: string): ProjectConfig {
  const sections = meaningfulLines(text).map((line) => {
    const [pattern, ...attributes] = line.split(/\s+/);
    const settings: Record<string, string> = {};
    for (const attribute of attributes) {
      const [name, value = "true"] = (attribute === "binary" ? "-text" : attribute).split("=", 2);
      if (name.startsWith("-")) settings[name.slice(1)] = "false";
      else if (name.startsWith("!")) settings[name.slice(1)] = "";
      else settings[name] = value;
    }
    return { glob: pattern.replace(/[{}]/g, "\\$&"), settings };
  });
  return { root: false, sections };
}
