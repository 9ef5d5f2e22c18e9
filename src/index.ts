import { sidecell } from './plugins/sidecell';

export default [sidecell];
