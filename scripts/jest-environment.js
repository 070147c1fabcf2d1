import { runInContext } from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';

const BUILT_INS = 'Array, Boolean, JSON, Map, Math, Number, Object, Promise, Set, String, Symbol';

/** In Jest's context each read of a global goes through Node's interceptors. A constant does not. */
export default class extends TestEnvironment {
  constructor(...args) {
    super(...args);
    runInContext(`const { ${BUILT_INS} } = globalThis;`, this.context);
  }
}
