import { problemSchema } from '@echelon/domain';
import { applyDecorators, Controller, HttpCode } from '@nestjs/common';
import { ApiBearerAuth, ApiOperation, ApiResponse, ApiTags } from '@nestjs/swagger';
import type * as z from 'zod';

/** A controller under /v1, where the token is required. */
export function V1(tag: string, path: string): ClassDecorator {
  return applyDecorators(
    Controller(`v1/${path}`),
    ApiTags(tag),
    ApiBearerAuth(),
    ApiResponse({
      status: '4XX',
      description: 'The cause and the fix.',
      standardSchema: problemSchema,
    }),
  );
}

export function Answers(summary: string, standardSchema: z.ZodType, status = 200): MethodDecorator {
  return applyDecorators(
    HttpCode(status),
    ApiOperation({ summary }),
    ApiResponse({ status, standardSchema }),
  );
}
