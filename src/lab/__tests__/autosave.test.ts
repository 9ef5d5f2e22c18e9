import { Signal } from '@lumino/signaling';
import { saveSoon } from '../live/autosave';

it('saves again what changed during a save, and never shows it as saved', async () => {
  jest.useFakeTimers();
  const model = { dirty: true, text: 'a', contentChanged: new Signal({}) };
  const saves = [];
  const context = {
    model,
    saveState: new Signal({}),
    disposed: new Signal({}),
    async save() {
      this.saveState.emit('started');
      await new Promise(finish => saves.push({ text: model.text, finish }));
      model.dirty = false;
      this.saveState.emit('completed');
    }
  };
  const request = saveSoon(context, { autosave: true });
  request();
  await jest.advanceTimersByTimeAsync(2000);
  model.text = 'b';
  model.contentChanged.emit();
  request();
  saves[0].finish();
  await jest.advanceTimersByTimeAsync(1);
  expect(model.dirty).toBe(true);
  await jest.advanceTimersByTimeAsync(2000);
  expect(saves.map(save => save.text)).toEqual(['a', 'b']);
});
