import { privateCells } from './plugins/private';
import { sidecell } from './plugins/sidecell';
import { stale } from './plugins/stale';
import { verify } from './plugins/verify';

export default [sidecell, verify, stale, privateCells];
