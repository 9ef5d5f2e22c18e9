import { Project } from './project';

/**
 * Turns a code such as "pt_BR" into an English name. Other text, such as "Swiss German",
 * is kept.
 */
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
