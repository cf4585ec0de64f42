// Typed wrappers around commander, so that a command's action gets correctly typed flag values.

import { type Argument, type Command, Option } from "commander";
import { moduleFor } from "../../bench/load-game.ts";
import { workLimit } from "../../games/core/work-limit.ts";

/** A flag whose parsed value has the type `Value`. */
export class Flag<Value> {
  /** Never set. It only carries the type. */
  declare readonly value: Value;

  constructor(readonly option: Option) {}

  /** Sets the default. The help shows it as `description`, or else as JSON. */
  default(value: NonNullable<Value>, description?: string): Flag<NonNullable<Value>> {
    return new Flag(this.option.default(value, description));
  }

  required(): Flag<NonNullable<Value>> {
    return new Flag(this.option.makeOptionMandatory());
  }

  conflicts(...keys: string[]): Flag<Value> {
    return new Flag(this.option.conflicts(keys));
  }

  hidden(): Flag<Value> {
    return new Flag(this.option.hideHelp());
  }
}

/** A flag that takes a value, such as `--seed <n>`. Without `parse`, the value is the text. */
export function flag<Value = string>(
  usage: string,
  help: string,
  parse?: (text: string, earlier: Value) => Value,
): Flag<Value | undefined> {
  const option = new Option(usage, help);
  return new Flag(parse ? option.argParser(parse) : option);
}

/** A flag without a value. One named `--no-x` sets `x` to false, and `x` is otherwise true. */
export function toggle(usage: string, help: string): Flag<boolean | undefined> {
  return new Flag(new Option(usage, help));
}

/** A flag that takes one of a few words, in any letter case. */
export function choice(usage: string, help: string, words: string[]): Flag<string | undefined> {
  const option = new Option(usage, help).choices(words);
  const check = option.parseArg!;
  return new Flag(option.argParser((text: string) => check(text.toLowerCase(), "")));
}

/** A command's flags. Each key must be the flag's name in camel case, such as `maxSteps`. */
type FlagSet = Record<string, Flag<unknown>>;

/** The parsed values of a set of flags. A value is optional unless required or given a default. */
export type FlagValues<Flags extends FlagSet> =
  & { [Key in keyof Flags]?: Flags[Key]["value"] }
  & {
    [Key in keyof Flags as undefined extends Flags[Key]["value"] ? never : Key]:
      Flags[Key]["value"];
  };

/** Adds the arguments, flags and action to a command that has only a name and a summary. */
export type CommandDefinition = (command: Command) => void;

export function defineCommand<Flags extends FlagSet>(definition: {
  arguments?: Argument[];
  flags: Flags;
  /** A line to print after a mistake in the arguments or flags. */
  hint?: string;
  run(flags: FlagValues<Flags>, ...args: string[]): Promise<void>;
}): CommandDefinition {
  return (command) => {
    for (const argument of definition.arguments ?? []) command.addArgument(argument);
    for (const [key, { option }] of Object.entries(definition.flags)) {
      // If `--x` is a flag too, `--no-x` has the key `noX`, though commander sets `x` for both.
      const isPaired = option.negate && option.attributeName() in definition.flags;
      if (option.attributeName() !== key && !isPaired) {
        throw new Error(`${option.long} has the key ${key}`);
      }
      command.addOption(option);
    }
    if (definition.hint) command.showHelpAfterError(definition.hint);
    command.action(async () => {
      workLimit.on = command.opts().workLimit ?? true;
      // If the game argument is the id of a game in REPRISE_GAMES, replace it with the module's
      // path.
      const args = [...command.args];
      const index = command.registeredArguments
        .findIndex((argument) => /^(game|module)$/.test(argument.name()));
      if (args[index]) args[index] = await moduleFor(args[index]);
      await definition.run(command.opts(), ...args);
    });
  };
}

/** Defines a command that has only subcommands, such as `players`. */
export function defineGroup(
  ...subcommands: [name: string, summary: string, define: CommandDefinition][]
): CommandDefinition {
  return (parent) => {
    for (const [name, summary, define] of subcommands) {
      define(parent.command(name).description(summary));
    }
  };
}
