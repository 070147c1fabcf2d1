export { audit, type AuditInput, removedNames } from './audit';
export { auditedAs, type ChangedFile, type Mention } from './files';
export { type AuditFinding, describeFinding, isBlocking } from './finding';
export { STUB_MARKER } from './markers';
