import { exportData } from '../data/export-data';
import { transformData } from '../data/transform-data';
import { profileData } from '../statistics/profile-data';
import { statisticalTest } from '../statistics/statistical-test';
import { Tool } from '../tool';
import { createVisualization } from '../visualization/create-visualization';

export const analysisTools: Tool[] = [
  createVisualization,
  transformData,
  exportData,
  profileData,
  statisticalTest
];
