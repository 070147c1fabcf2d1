import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import { defineConfig } from 'eslint/config';
import hooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** Tests render the Markdown that the domain writes. */
const MARKDOWN = ['react', 'react-dom/server', 'react-markdown', 'remark-gfm'];
const TESTS = ['**/*.test.ts', '**/test/**', 'e2e/**'];

const WHOLE_ZOD = {
  selector: 'ImportDeclaration[source.value="zod"] > ImportSpecifier[imported.name="z"]',
  message: 'Use `import * as z`, or the bundles get all of zod, with its 250 KB of locales.',
};

const boundaries = (domainMayImport) => [
  'error',
  {
    // The CLI loads each command's code only when that command runs.
    checkDynamicDependenciesExceptions: ['@echelon/.*'],
    depConstraints: [
      {
        sourceTag: 'domain',
        onlyDependOnLibsWithTags: [],
        allowedExternalImports: domainMayImport,
      },
      { sourceTag: 'lib', onlyDependOnLibsWithTags: ['lib', 'domain'] },
      { sourceTag: 'service', onlyDependOnLibsWithTags: ['lib', 'domain'] },
      { sourceTag: 'dashboard', onlyDependOnLibsWithTags: ['lib', 'domain'] },
      { sourceTag: 'cli', onlyDependOnLibsWithTags: ['service', 'lib', 'domain'] },
      { sourceTag: 'e2e', onlyDependOnLibsWithTags: ['lib', 'domain'] },
    ],
  },
];

export default defineConfig(
  { ignores: ['dist', '.nx', 'coverage'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    plugins: { '@nx': nx },
    rules: {
      '@nx/enforce-module-boundaries': boundaries(['zod*']),
      eqeqeq: 'error',
      'no-restricted-syntax': ['error', WHOLE_ZOD],
    },
  },
  { files: ['**/*.{ts,tsx}'], extends: [typescript.configs.recommended] },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: TESTS,
    extends: [typescript.configs.recommendedTypeChecked],
    // Quicker than the project service, when every file is linted once.
    languageOptions: {
      parserOptions: { project: ['tsconfig.json', 'apps/dashboard/tsconfig.json'] },
    },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  {
    files: ['apps/dashboard/src/**/*.{ts,tsx}'],
    plugins: { 'react-hooks': hooks },
    rules: {
      'react-hooks/rules-of-hooks': 'error',
      'react-hooks/exhaustive-deps': 'error',
      'no-restricted-syntax': [
        'error',
        WHOLE_ZOD,
        {
          selector: 'JSXAttribute[name.name="dangerouslySetInnerHTML"]',
          message: 'Text stays text.',
        },
      ],
    },
  },
  {
    files: ['libs/domain/src/**/*.ts'],
    ignores: TESTS,
    rules: { 'no-restricted-imports': ['error', { patterns: ['node:*'] }] },
  },
  {
    files: TESTS,
    rules: {
      '@nx/enforce-module-boundaries': boundaries([
        'zod*',
        'fast-check',
        '@jest/globals',
        ...MARKDOWN,
      ]),
    },
  },
);
