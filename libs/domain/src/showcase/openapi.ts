// The little of an OpenAPI document (3.x, or Swagger 2) that the explorer shows. A project's
// document may be wrong in any way, so a part that has the wrong shape is left out.
import { HTTP_METHODS } from './recipe';

const MAX_REFERENCE_HOPS = 5;

export interface Operation {
  method: string;
  path: string;
  summary: string;
  description?: string;
  parameters?: { name: string; place: string; isRequired: boolean; description: string }[];
  /** Schemas are given as JSON. */
  body?: string;
  responses?: { status: string; description: string; schema?: string }[];
}

export interface ApiDescription {
  /** Whether it is the project's own document, or a model's reading of the code. */
  isOpenApi: boolean;
  operations: Operation[];
  schemas: { name: string; schema: string }[];
}

type Fields = Record<string, unknown>;

const fieldsOf = (value: unknown): Fields =>
  typeof value === 'object' && value !== null ? (value as Fields) : {};
const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const jsonOf = (value: unknown): string => JSON.stringify(value, null, 2);

export function describeOpenApi(document: unknown): ApiDescription {
  const { paths, components, definitions } = fieldsOf(document);
  const operations = Object.entries(fieldsOf(paths)).flatMap(([path, value]) => {
    const item = resolve(document, value);
    return HTTP_METHODS.filter((method) => item[method.toLowerCase()]).map((method) => ({
      method,
      path,
      ...detailsOf(document, fieldsOf(item[method.toLowerCase()]), listOf(item.parameters)),
    }));
  });
  const schemas = Object.entries(fieldsOf(fieldsOf(components).schemas ?? definitions));
  return {
    isOpenApi: true,
    operations,
    schemas: schemas.map(([name, schema]) => ({ name, schema: jsonOf(schema) })),
  };
}

/** The operation that a call reached. A document's paths may leave out a prefix such as /api. */
export function operationOf(
  operations: Operation[],
  call: { method: string; path: string },
): Operation | undefined {
  const partsOf = (path: string): string[] => path.replace(/\?.*/, '').split('/').filter(Boolean);
  const called = partsOf(call.path);
  const fit = ({ method, path }: Operation): number => {
    const parts = partsOf(path);
    const prefix = called.length - parts.length;
    const same = parts.filter((part, index) => part === called[prefix + index]).length;
    const open = parts.filter((part) => part.includes('{')).length;
    const matches = prefix >= 0 && same + open === parts.length && (prefix === 0 || same > 0);
    return method === call.method && matches ? 1 + parts.length * 100 + same : 0;
  };
  return operations.filter(fit).sort((a, b) => fit(b) - fit(a))[0];
}

function detailsOf(
  document: unknown,
  operation: Fields,
  shared: unknown[],
): Omit<Operation, 'method' | 'path'> {
  const schemaIn = ({ content, schema }: Fields): string | undefined => {
    const found = schema ?? fieldsOf(Object.values(fieldsOf(content))[0]).schema;
    return found === undefined ? undefined : jsonOf(resolve(document, found));
  };
  return {
    summary: textOf(operation.summary) || textOf(operation.operationId),
    description: textOf(operation.description),
    parameters: [...shared, ...listOf(operation.parameters)].map((value) => {
      const parameter = resolve(document, value);
      return {
        name: textOf(parameter.name),
        place: textOf(parameter.in),
        isRequired: parameter.required === true,
        description: textOf(parameter.description),
      };
    }),
    body: schemaIn(resolve(document, operation.requestBody)),
    responses: Object.entries(fieldsOf(operation.responses)).map(([status, value]) => {
      const response = resolve(document, value);
      return { status, description: textOf(response.description), schema: schemaIn(response) };
    }),
  };
}

/** Follows references within the document. Any other is left as it is written. */
function resolve(document: unknown, value: unknown, hops = MAX_REFERENCE_HOPS): Fields {
  const fields = fieldsOf(value);
  const [start, ...keys] = textOf(fields.$ref).split('/');
  if (start !== '#' || hops === 0) return fields;
  const target = keys.reduce(
    (at, key) => fieldsOf(at)[key.replaceAll('~1', '/').replaceAll('~0', '~')],
    document,
  );
  return typeof target === 'object' ? resolve(document, target, hops - 1) : fields;
}
