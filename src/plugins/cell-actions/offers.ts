import type { ActionName } from '../../composer/cell-actions/actions';
import {
  Applies,
  hasOutput,
  hasSource,
  isEditable,
  isEditableCode,
  isFixable
} from '../../lab/inline/targets';
import { Translation } from '../../base/translation';

/** How an action appears in menus. Its prompt is loaded only on first use. */
export interface Offer {
  command: string;
  action: ActionName;
  label: string;
  /** Its label while text is selected in the cell. */
  labelForSelection?: string;
  /** Which cells it applies to. Absent if it acts on the whole notebook. */
  applies?: Applies;
  /** Where its text box opens, if the user has to describe what they want. */
  prompt?: 'in' | 'below';
  /**
   * Whether a notebook-wide action needs a writable notebook. Cell actions use `applies`
   * for that.
   */
  writes?: boolean;
}

export function offersOf(trans: Translation): Offer[] {
  return [
    {
      command: 'sidecell:explain-cell',
      action: 'explain',
      label: trans.__('Explain Cell'),
      labelForSelection: trans.__('Explain Selection'),
      applies: hasSource
    },
    {
      command: 'sidecell:explain-output',
      action: 'explainOutput',
      label: trans.__('Explain Output'),
      applies: hasOutput
    },
    {
      command: 'sidecell:fix-error',
      action: 'fix',
      label: trans.__('Fix Error'),
      applies: isFixable
    },
    {
      command: 'sidecell:edit-cell',
      action: 'edit',
      label: trans.__('Edit with a Prompt…'),
      applies: isEditable,
      prompt: 'in'
    },
    {
      command: 'sidecell:generate-below',
      action: 'generate',
      label: trans.__('Generate Below…'),
      applies: (_, writable) => writable,
      prompt: 'below'
    },
    {
      command: 'sidecell:document-cell',
      action: 'document',
      label: trans.__('Document Code'),
      applies: isEditableCode
    },
    {
      command: 'sidecell:optimise-cell',
      action: 'optimise',
      label: trans.__('Optimise Code'),
      applies: isEditableCode
    },
    {
      command: 'sidecell:summarise-notebook',
      action: 'summarise',
      label: trans.__('Summarise Notebook')
    },
    {
      command: 'sidecell:review-notebook',
      action: 'review',
      label: trans.__('Review Notebook for Mistakes')
    },
    {
      command: 'sidecell:tidy-notebook',
      action: 'tidy',
      label: trans.__('Tidy Up Notebook'),
      writes: true
    }
  ];
}
