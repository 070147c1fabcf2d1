import { PACK_TYPE, UPLOAD_TIMEOUT_MS } from '@echelon/domain';
import { Settings } from '@echelon/settings';
import { StandardSchemaValidationPipe } from '@nestjs/common';
import type { NestExpressApplication } from '@nestjs/platform-express';
import { DocumentBuilder, SwaggerModule } from '@nestjs/swagger';
import type { NextFunction, Request, Response } from 'express';
import { authenticate } from '../access/caller';
import { Keyring } from '../access/keyring';
import { Audience } from '../dashboard/audience';
import { dashboardPages } from '../dashboard/pages';
import { MAX_BODY_BYTES, ProblemFilter, validationError } from './problems';

/** For an application that was created with `bodyParser: false`. */
export function configureHttp(app: NestExpressApplication, dashboardFolder: string): void {
  const audience = app.get(Audience);
  app.disable('x-powered-by');
  app.getHttpServer().requestTimeout = UPLOAD_TIMEOUT_MS;

  // On the path, not on each route, so that no route can forget it and no body is read before it.
  app.use(
    '/v1',
    unstored,
    authenticate(app.get(Keyring)),
    (request: Request, _: Response, next: NextFunction) => {
      audience.noteRequest(request, Date.now());
      next();
    },
  );
  app.use(dashboardPages(dashboardFolder, app.get(Settings).publicUrl));
  // Whatever the content type says: `curl -d` calls its JSON a form.
  app.useBodyParser('json', {
    limit: MAX_BODY_BYTES,
    type: (request) => request.headers['content-type'] !== PACK_TYPE,
  });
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

function unstored(_: Request, response: Response, next: NextFunction): void {
  response.set({ 'X-Content-Type-Options': 'nosniff', 'Cache-Control': 'no-store' });
  next();
}
