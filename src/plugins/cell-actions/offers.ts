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

/** How an action is offered. What it asks of the model is loaded on first use. */
export interface Offer {
  command: string;
  action: ActionName;
  label: string;
  /** Its label while text is selected in the cell. */
  labelForSelection?: string;
  /** The cells that it takes. Absent if it is about the whole notebook. */
  applies?: Applies;
  /** Where its box opens, if the user has to say what they want. */
  prompt?: 'in' | 'below';
  /** Whether it changes the notebook, which `applies` does not say of a whole one. */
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
