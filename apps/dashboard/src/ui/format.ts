// Only the timeline imports these from here.
export { counted, formatDuration as duration } from '@echelon/domain';
export { useNow } from './now';
