import { Widget } from '@lumino/widgets';
import { Navigation } from '../../ui/navigation';
import { PanelWidget } from '../../ui/panel';
import { ProjectEditor } from '../../ui/project/editor';
import { notifyWhenHidden } from './notifications';
import { Services } from './services';

/** The content of the sidebar's `frame`. */
export function createPanel(services: Services, frame: Widget): Widget {
  const { app, editorServices, projects, trans } = services;
  const { shell } = app;
  const editor = new ProjectEditor({
    projects,
    notebooks: services.notebooks,
    shell,
    editorServices,
    trans
  });
  const navigation = new Navigation();
  notifyWhenHidden(services, frame, navigation);
  return new PanelWidget({ ...services, editor, navigation }, trans);
}
