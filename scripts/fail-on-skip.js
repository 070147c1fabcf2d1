/** A Jest reporter for CI, where a test that did not run must not look like one that passed. */
export default class FailOnSkip {
  #skipped = [];

  onTestResult({ path }, { testResults }) {
    for (const { status, fullName } of testResults) {
      if (status !== 'passed' && status !== 'failed') this.#skipped.push(`  ${path}: ${fullName}`);
    }
  }

  onRunComplete() {
    if (this.#skipped.length > 0) console.error(`Skipped tests:\n${this.#skipped.join('\n')}`);
  }

  getLastError() {
    return this.#skipped.length > 0 ? new Error('Tests were skipped.') : undefined;
  }
}
