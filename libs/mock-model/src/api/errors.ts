import type { Reply } from '../reply';

const TYPES: Record<number, string> = {
  401: 'authentication_error',
  402: 'billing_error',
  403: 'permission_error',
  404: 'not_found_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
  504: 'timeout_error',
  529: 'overloaded_error',
};

type Details = Pick<Reply, 'type' | 'message' | 'errorCode' | 'retryAfterSeconds'>;

/** A refusal that goes out in the API's own error format. */
export class ApiError extends Error {
  readonly type: string;

  constructor(
    readonly status: number,
    readonly details: Details,
  ) {
    const type =
      details.type ?? TYPES[status] ?? (status < 500 ? 'invalid_request_error' : 'api_error');
    super(details.message ?? `Scripted ${type}`);
    this.type = type;
  }

  toBody(requestId: string): { type: 'error'; request_id: string; error: object } {
    const { errorCode } = this.details;
    return {
      type: 'error',
      request_id: requestId,
      error: {
        type: this.type,
        message: this.message,
        ...(errorCode !== undefined && { details: { error_code: errorCode } }),
      },
    };
  }
}

export function reject(message: string): never {
  throw new ApiError(400, { message });
}
