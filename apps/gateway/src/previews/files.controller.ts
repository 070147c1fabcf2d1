// Serves previews, whose scripts a model wrote. They share the gateway's address, so the policy is
// what isolates them: it gives each page an origin of its own, and lets it load only its own folder.
import { extname } from 'node:path';
import { ENTRY_PAGE } from '@echelon/domain';
import { Settings } from '@echelon/settings';
import { Artifacts } from '@echelon/store';
import { Controller, Get, Param, Req, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import * as z from 'zod';
import { originOf } from '../http/origin';
import { ProblemError } from '../http/problems';
import { folderOf, PreviewLinks } from './links';
import { Slideshow } from './slideshow';

@Controller('previews')
@ApiExcludeController()
export class PreviewFilesController {
  constructor(
    private readonly settings: Settings,
    private readonly links: PreviewLinks,
    private readonly artifacts: Artifacts,
    private readonly slideshow: Slideshow,
  ) {}

  @Get('{*parts}')
  async serve(
    @Param('parts') parts: string[] | undefined,
    @Req() request: Request,
    @Res() response: Response,
  ): Promise<void> {
    response.set({
      'X-Content-Type-Options': 'nosniff',
      'Referrer-Policy': 'no-referrer',
      'Cache-Control': 'no-store',
    });
    const [grant = '', ...names] = parts ?? [];
    const subject = await this.links.subjectOf(grant, Date.now());
    response.set({
      'Content-Security-Policy': policyFor(
        folderOf(originOf(request, this.settings.publicUrl), grant),
      ),
      // To a page with no origin, even its own modules and fonts are cross-origin.
      'Access-Control-Allow-Origin': '*',
    });
    // Relative addresses need the slash.
    if (names.length === 0) return response.redirect(`${grant}/`);

    const path = names.join('/') + (names.at(-1) === '' ? ENTRY_PAGE : '');
    const bytes = await this.read(subject, path);
    if (!bytes) throw new ProblemError(404, 'This preview has no such file. Open its own link.');
    response.type(extname(path) || 'bin').send(bytes);
  }

  private async read(subject: string, path: string): Promise<Buffer | null> {
    const isRun = z.uuid().safeParse(subject).success;
    if (!isRun) return this.artifacts.read(subject, path);
    return path === ENTRY_PAGE ? Buffer.from(await this.slideshow.of(subject)) : null;
  }
}

/** Never `'self'`, which would take in the whole gateway. */
function policyFor(folder: string): string {
  return [
    // Without allow-forms, a page would not even get its own submit events.
    'sandbox allow-scripts allow-forms allow-modals',
    `default-src ${folder} data: blob: 'unsafe-inline' 'unsafe-eval'`,
    `base-uri ${folder}`,
    "form-action 'none'",
  ].join('; ');
}
