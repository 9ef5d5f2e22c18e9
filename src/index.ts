import { extensions } from './plugins/extensions';
import { privateCells } from './plugins/private';
import { sidecell } from './plugins/sidecell';
import { stale } from './plugins/stale';
import { verify } from './plugins/verify';

export * from './tokens';

export default [sidecell, extensions, verify, stale, privateCells];
