import { Project } from './project';

/** A code such as "pt_BR" as an English name. Anything else, such as "Swiss German", stays. */
function nameOf(language: string): string {
  try {
    const names = new Intl.DisplayNames('en', {
      type: 'language',
      fallback: 'none'
    });
    return names.of(language.replace('_', '-')) ?? language;
  } catch {
    return language;
  }
}

/** The language to answer in: the user's setting, or else JupyterLab's. */
export function languageOf(
  setting: string,
  labCode: string
): Project['language'] {
  const chosen = setting.trim();
  return { name: nameOf(chosen || labCode), chosen: !!chosen };
}
