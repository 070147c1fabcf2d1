import { type Declared, declaredIn, messageOf } from '@echelon/domain';
import { parseYaml } from './yaml';

/** Reads the text of a repository's own file. */
export function parseProjectFile(text: string): Declared | { problems: string[] } {
  let contents: unknown;
  try {
    contents = parseYaml(text);
  } catch (error) {
    const [reason = ''] = messageOf(error).split(/:?\n/);
    return { problems: [`${reason}. Indent with spaces, and quote a command that holds ": "`] };
  }
  return declaredIn(contents);
}
