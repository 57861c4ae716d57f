// Functions that build the rows of a flag table.
import { StartError } from "../base/errors.ts";
import { DEFAULT_SETTINGS, type RootAccess, type Settings } from "../base/settings.ts";
import { addRoot, type Flag } from "./invocation.ts";
import { readBoolean, readChoice } from "./values.ts";

type FieldOf<Type> = { [Field in keyof Settings]-?: Settings[Field] extends Type ? Field : never }[keyof Settings];

/** Sets one field. When the flag is repeated, the last value counts. */
export function setting<Field extends keyof Settings>(
  name: string,
  value: string | undefined,
  field: Field,
  read: (text: string) => Settings[Field] | Promise<Settings[Field]>,
  help: string,
): Flag {
  return { name, value, help, apply: async ({ settings }, text) => settings[field] = await read(text) };
}

export function toggle(name: string, field: FieldOf<boolean>, help: string): Flag {
  return setting(name, undefined, field, readBoolean, help);
}

export function choice<Field extends FieldOf<string>>(
  name: string,
  field: Field,
  choices: readonly Settings[Field][],
  help: string,
): Flag {
  const read = (text: string): Settings[Field] => readChoice(text, choices);
  return setting(name, choices.join("|"), field, read, `${help} Default: ${DEFAULT_SETTINGS[field]}.`);
}

export function root(name: string, access: RootAccess, help: string): Flag {
  return { name, value: "DIR", help, apply: ({ settings }, path) => addRoot(settings, path, access) };
}

/** Another server's tuning flag, accepted so that its configurations still start. */
export function ignored(name: string, value?: string): Flag {
  return { name, value, apply: (invocation, _value, given) => invocation.ignored.push(given) };
}

/** Another server's flag that it would be misleading to accept. */
export function refused(name: string, reason: string): Flag {
  return {
    name,
    apply(): never {
      throw new StartError(reason);
    },
  };
}
