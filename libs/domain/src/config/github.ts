import * as z from 'zod';
import { absolutePath } from '../text-schemas';

const isBareHttps = (text: string): boolean =>
  /^https:\/\/[^@?#\s]+$/.test(text) && URL.canParse(text);

export const githubSchema = z.strictObject({
  apiUrl: z
    .string()
    .refine(isBareHttps, 'Give an https URL with no login, such as https://git.example.com/api/v3')
    .transform((url) => url.replace(/\/+$/, ''))
    .default('https://api.github.com'),
  tokenFile: absolutePath.optional(),
});
