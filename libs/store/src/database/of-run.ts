import { ForeignKey } from 'typeorm';

/** Marks a column as a run's id, so that the row goes when the run does. */
export const ofRun = (name: string): PropertyDecorator =>
  ForeignKey('runs', { name, onDelete: 'CASCADE' });
