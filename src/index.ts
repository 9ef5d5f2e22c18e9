import { sidecell } from './plugins/sidecell';
import { verify } from './plugins/verify';

export default [sidecell, verify];
