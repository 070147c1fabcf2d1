import { z } from 'zod';

export const whole = z.coerce.number({ error: 'Give a whole number' }).int().min(0);
