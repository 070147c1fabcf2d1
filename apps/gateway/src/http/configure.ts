import type { IncomingMessage } from 'node:http';
import { PACK_TYPE, UPLOAD_TIMEOUT_MS } from '@echelon/domain';
import { Settings } from '@echelon/settings';
import { StandardSchemaValidationPipe } from '@nestjs/common';
import type { NestExpressApplication } from '@nestjs/platform-express';
import { DocumentBuilder, SwaggerModule } from '@nestjs/swagger';
import type { NextFunction, Request, Response } from 'express';
import { authenticate } from '../access/caller';
import { Keyring } from '../access/keyring';
import { Rates } from '../access/rates';
import { Audience } from '../dashboard/audience';
import { dashboardPages } from '../dashboard/pages';
import { bodyTooLarge, MAX_BODY_BYTES, ProblemFilter, validationError } from './problems';

/** For an application that was created with `bodyParser: false`. */
export function configureHttp(app: NestExpressApplication, dashboardFolder: string): void {
  const audience = app.get(Audience);
  app.disable('x-powered-by');
  app.getHttpServer().requestTimeout = UPLOAD_TIMEOUT_MS;

  // On the path, not on each route, so that no route can forget it and no body is read before it.
  app.use(
    '/v1',
    unstored,
    authenticate(app.get(Keyring), app.get(Rates)),
    (request: Request, _: Response, next: NextFunction) => {
      audience.noteRequest(request, Date.now());
      next();
    },
  );
  app.use(dashboardPages(dashboardFolder, app.get(Settings).publicUrl));
  app.use(refuseLongBody);
  app.useBodyParser('json', { limit: MAX_BODY_BYTES, type: isJson });
  app.useGlobalPipes(new StandardSchemaValidationPipe({ exceptionFactory: validationError }));
  app.useGlobalFilters(new ProblemFilter());

  const about = new DocumentBuilder()
    .setTitle('Echelon')
    .setDescription('A request and a git repository go in; one reviewed branch comes out.')
    .setVersion('1')
    .addBearerAuth({ type: 'http', scheme: 'bearer', bearerFormat: undefined })
    .build();
  SwaggerModule.setup('docs', app, () => SwaggerModule.createDocument(app, about), {
    customSiteTitle: 'Echelon API',
  });
}

/** Whatever else the content type says: `curl -d` calls its JSON a form. */
function isJson({ headers }: IncomingMessage): boolean {
  return headers['content-type'] !== PACK_TYPE;
}

/** The parser would first wait for all of it to arrive. */
function refuseLongBody(request: Request, _: Response, next: NextFunction): void {
  const isLong = isJson(request) && Number(request.headers['content-length']) > MAX_BODY_BYTES;
  next(isLong ? bodyTooLarge() : undefined);
}

function unstored(_: Request, response: Response, next: NextFunction): void {
  response.set({ 'X-Content-Type-Options': 'nosniff', 'Cache-Control': 'no-store' });
  next();
}
