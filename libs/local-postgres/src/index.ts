export { startLocalPostgres, type LocalPostgres } from './local-postgres';
