import { test } from './fixtures';
import { takeJourney } from './journey';

for (const environment of ['oldest', 'newest']) {
  test(`the main journey works on the ${environment} JupyterLab and Python`, async ({
    jupyter,
    model,
    page
  }) => {
    await takeJourney(page, await jupyter(environment), model);
  });
}
