// zod tries `eval` as each schema is made, which the content security policy would report.
// This is a script of its own, so that it runs before the shared parts that make schemas.
import { config } from 'zod';

config({ jitless: true });
