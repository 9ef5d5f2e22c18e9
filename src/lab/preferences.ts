import { ISettingRegistry } from '@jupyterlab/settingregistry';
import { Settings, settings } from '../agent/settings';
import { Observable } from '../base/observable';

/** The user's settings, as they are now. */
export class Preferences extends Observable {
  value: Settings;

  constructor(private readonly stored: ISettingRegistry.ISettings) {
    super();
    this.value = settings.parse(stored.composite);
    stored.changed.connect(() => {
      this.value = settings.parse(stored.composite);
      this.notify();
    });
  }

  set<Key extends keyof Settings>(
    key: Key,
    value: Settings[Key]
  ): Promise<void> {
    return this.stored.set(key, value);
  }
}
