export { type ApiDescription, describeOpenApi } from './openapi';
export { apiPage, type Exchange, type Reply } from './pages/api';
export { SERVED_PAGE, serverPage } from './pages/server';
export { slidesPage } from './pages/slides';
export { type Recording, terminalPage } from './pages/terminal';
export * from './recipe';
export { runSlides, runTitle } from './run-slides';
export * from './showcase';
