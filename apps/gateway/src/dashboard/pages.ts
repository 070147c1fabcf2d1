import express, { type Router } from 'express';
import { isRead } from '../access/caller';
import { originOf } from '../http/origin';
import { previewsAt } from '../previews/links';

/** The page holds the token and shows text from models, so it runs nothing but its own files. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self' data:",
  "connect-src 'self'",
  // `'self'` cannot be narrowed to a path, so the address is filled in for each request.
  'frame-src PREVIEWS',
  "frame-ancestors 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

const NOT_A_PAGE = /^\/(v1|docs(-json|-yaml)?|healthz|previews|sign-in|socket\.io)(\/|$)/i;
const NOT_BUILT = 'The dashboard is not built. Run `npm run build`, then reload this page.\n';

/** Serves the built app in `folder`. It has its own routes, so every page path gets index.html. */
export function dashboardPages(folder: string, publicUrl: string | null): Router {
  const router = express.Router();

  router.use((request, response, next) => {
    if (!isRead(request) || NOT_A_PAGE.test(request.path)) return next('router');
    response.set({
      'Content-Security-Policy': POLICY.replace(
        'PREVIEWS',
        previewsAt(originOf(request, publicUrl)),
      ),
      'Referrer-Policy': 'no-referrer',
      'X-Content-Type-Options': 'nosniff',
    });
    next();
  });

  // Their names hold a hash of their content. One that is missing must not be answered with the page.
  const forGood = { immutable: true, maxAge: '1y', index: false, redirect: false };
  router.use('/assets', express.static(`${folder}/assets`, forGood), (_request, _response, next) =>
    next('router'),
  );

  router.use((_request, response, next) => {
    response.set('Cache-Control', 'no-store');
    next();
  });
  router.use(express.static(folder, { index: false, redirect: false }));
  router.use((_request, response, next) => {
    response.sendFile('index.html', { root: folder }, (error?: NodeJS.ErrnoException) => {
      if (error?.code === 'ENOENT') response.status(503).type('text').send(NOT_BUILT);
      else if (error && !response.headersSent) next(error);
    });
  });
  return router;
}
