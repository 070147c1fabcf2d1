// Every table. Documents are `json`, not `jsonb` or `text`: it keeps key order, NUL and lone surrogates.
import { SignInRow, TokenRow } from '../access/rows';
import { BeatRow, PriorityRow } from '../board/rows';
import { LapseRow, PulseRow, WorkerRow } from '../fleet/rows';
import { BudgetRow, CeilingRow, LedgerRow, ModelLimitRow } from '../money/rows';
import { PackPieceRow, PackRow } from '../packs/rows';
import { CallRow, EventRow, RunRow } from '../runs/rows';
import { ArtifactRow, LogRow, ShowcaseRow, StepRow, TranscriptRow } from '../steps/rows';
import { WebhookRow } from '../webhooks/rows';

export const ENTITIES = [
  RunRow,
  EventRow,
  StepRow,
  CallRow,
  BudgetRow,
  CeilingRow,
  PulseRow,
  LapseRow,
  LedgerRow,
  TranscriptRow,
  LogRow,
  ShowcaseRow,
  ArtifactRow,
  PackRow,
  PackPieceRow,
  ModelLimitRow,
  PriorityRow,
  BeatRow,
  WebhookRow,
  WorkerRow,
  TokenRow,
  SignInRow,
];
