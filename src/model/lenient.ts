/** Fields of a stream's events. Servers leave out or null any of them. */
import { z } from 'zod';

export const text = z.string().nullish().catch(undefined);
export const count = z.number().nullish().catch(undefined);
