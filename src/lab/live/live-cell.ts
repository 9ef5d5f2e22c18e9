import { ICellModel, ICodeCellModel, isCodeCellModel } from '@jupyterlab/cells';
import { Cell, CELL_TYPES } from '../../notebook/cell';
import { parseOutputs } from '../../notebook/output';
import { isPrivate, isShared, SHARED_KEY } from '../../privacy/tag';
import { Passwords } from '../../kernel-client/live/passwords';

/** A cell as the user has it now. Only its outputs, which can be large, are read later. */
export function readCell(model: ICellModel, passwords: Passwords): Cell {
  const { sharedModel } = model;
  const code = isCodeCellModel(model) ? model : undefined;
  return {
    id: sharedModel.id,
    type: CELL_TYPES.find(type => type === model.type) ?? 'raw',
    source: sharedModel.source,
    executionCount: code?.executionCount ?? null,
    private: isPrivateCell(model),
    shared: isSharedCell(model),
    editable: sharedModel.getMetadata('editable') !== false,
    deletable: sharedModel.getMetadata('deletable') !== false,
    running: code?.executionState === 'running',
    failed: code !== undefined && hasError(code),
    outputs: () =>
      passwords.mask(parseOutputs(code?.sharedModel.getOutputs() ?? [])),
    toJSON: () => sharedModel.toJSON()
  };
}

function hasError({ outputs }: ICodeCellModel): boolean {
  for (let index = 0; index < outputs.length; index++) {
    if (outputs.get(index).type === 'error') {
      return true;
    }
  }
  return false;
}

export function isPrivateCell({ sharedModel }: ICellModel): boolean {
  return isPrivate({ tags: sharedModel.getMetadata('tags') });
}

export function isSharedCell({ sharedModel }: ICellModel): boolean {
  return isShared(sharedModel.getMetadata(SHARED_KEY), sharedModel.source);
}
