import { LabIcon } from '@jupyterlab/ui-components';
import logo from '../../style/icons/logo.svg';
import pause from '../../style/icons/pause.svg';
import variable from '../../style/icons/variable.svg';

export const logoIcon = new LabIcon({ name: 'sidecell:logo', svgstr: logo });

// JupyterLab has icons for these only from 4.4 on.
export const pauseIcon = new LabIcon({ name: 'sidecell:pause', svgstr: pause });
export const variableIcon = new LabIcon({
  name: 'sidecell:variable',
  svgstr: variable
});
