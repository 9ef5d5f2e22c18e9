export { english } from '../translation';
