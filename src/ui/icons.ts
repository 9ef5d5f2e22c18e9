import { LabIcon } from '@jupyterlab/ui-components';
import logo from '../../style/icons/logo.svg';

export const logoIcon = new LabIcon({ name: 'sidecell:logo', svgstr: logo });
