import type { Language } from '../language';
import { go } from './go';
import { javascript } from './javascript';
import { python } from './python';
import { rust } from './rust';

const LANGUAGES = [javascript, python, go, rust];

export function languageOf(path: string): Language | undefined {
  return LANGUAGES.find(({ files }) => files.test(path));
}
