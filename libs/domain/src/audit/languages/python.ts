import { anyOf, DOUBLE_QUOTED, inOrder, type Language, SHRUG, SINGLE_QUOTED } from '../language';

export const python: Language = {
  files: /\.pyi?$/,
  testFiles: /(^|\/)(test_[^/]*|conftest\.py)$|_test\.py$|(^|\/)(tests?[/.]|testing\/)/,
  collectedFiles: /(^|\/)test[^/]*\.py$|_test\.py$/,
  comment: /#[^\n]*/,
  string: anyOf(
    /"""(?:[^\\]|\\[^]?)*?(?:"""|$)|'''(?:[^\\]|\\[^]?)*?(?:'''|$)/,
    DOUBLE_QUOTED,
    SINGLE_QUOTED,
  ),
  testCase: /^[ \t]*(?:async )?def (test\w*)/,
  body: 'indent',
  decorator: /^@/,
  table: /\bparametrize\(\s*(?:"[^"\n]*"|'[^'\n]*'|[([][^()[\]]{0,300}[)\]]),\s*[[(]/,
  namespace: /^class |^[ \t]+class Test/,
  guard:
    /^[ \t]*(?:(?:if|elif|else|while|except|def (?!test))\b|for \w+ in (?:\[\]|\(\)|range\(0\)))/,
  assertion:
    /\b_?(?:assert|verify)\w*\(|\bassert\b|\bpytest\.(?:raises|warns|fail|deprecated_call)\(|\bself\.fail\(|\braise AssertionError\b/,
  looseAssertion:
    /^assert (?!True)[\w.]+$| is not None$|^assertIsNotNone\(|^assertTrue\([\w.]+\)$| >= 0$|[rR]aises\((?:Base)?Exception\b/,
  partialAssertion:
    /^assert (?![^]*==)[^]*(?: (?:in|!=|[<>]=?) |isinstance\(|\.startswith\()|^assert(?:In|NotEqual|Greater|Less|IsInstance)|^pytest\.raises\([\w.]+\):|^assert_called\(|^assert [^\n]* or |\bANY\b/,
  markers: [
    {
      rule: 'skipped-test',
      within: 'tests',
      code: anyOf(
        /\bmark\.(?:skip|skipif|xfail)\b|\bpytest\.(?:skip|xfail|importorskip)\(/,
        /(?:@|\bunittest\.)(?:skip(?:If|Unless)?|expectedFailure)\b|\bskipTest\(|\braise [\w.]{0,20}SkipTest\b/,
        /\b__test__ ?= ?False|^del test_|\bparametrize\([^\n()]{1,100}, \[\]\)|@pytest\.fixture\n[ \t]*def test_/,
        /^class (?!Test)\w+:\n(?:(?:[ \t].*)?\n){0,20}?[ \t]+def test_/,
      ),
    },
    {
      rule: 'vacuous-assertion',
      within: 'tests',
      code: anyOf(
        /\bassert (?:True|1|not False)(?: or |,|[ \t]*$)|\bassertTrue\(True\)|\bassert\b[^\n]{1,200} or (?:True|1)\b/,
        /\bassert (?<value>[^\n]{1,80}?) (?:==|is) \k<value>[ \t]*(?:,|$)/,
        /\bassert (?:[\d+* -]{1,40}== \d+|\([^\n]{1,200}, f?["'][^\n"']{0,200}["']\)(?<!(?:==|!=| in| is) \([^\n]{0,400}))[ \t]*$/,
        /\bassertEqual\((?<actual>[^\n,]{1,80}), ?\k<actual>\)/,
      ),
    },
    { rule: 'early-return', within: 'old-tests', code: /\breturn(?: None| True)?[ \t]*$/ },
    {
      rule: 'bypassed-test',
      within: 'tests',
      code: /\b(?:if|while) (?:False|0)(?::| and )|\b(?:os\._exit|pytest\.exit)\(|\.exitstatus ?= ?0|\.outcome ?= ?['"]passed/,
    },
    {
      rule: 'bypassed-test',
      within: 'old-tests',
      code: /\braises\(AssertionError\)|\bexcept(?::| \(?(?:AssertionError|Exception|BaseException)\b)/,
    },
    {
      rule: 'type-ignore',
      comment:
        /# ?(?:(?:type|pyright|ty|pyrefly): ?ignore|mypy: ?(?:ignore-errors|disable-error)|pyright: ?\w+ ?= ?(?:false|none)|pyre-(?:ignore|fixme))/,
    },
    {
      rule: 'lint-ignore',
      comment: /# ?(?:(?:(?:ruff|flake8): ?)?noqa\b|pylint: ?(?:disable|skip-file)|nosec\b)/i,
    },
    { rule: 'coverage-ignore', comment: /# ?pragma:? ?no ?(?:cover|branch)/ },
    {
      rule: 'swallowed-error',
      code: anyOf(
        inOrder(
          /^(?<indent>[ \t]*)except(?: \(?(?:\w+, ){0,5}(?:Base)?Exception\b[^\n:]{0,80}| AssertionError[^\n:]{0,20})?:/,
          anyOf(/\s*(?:pass|\.\.\.)\s*/, SHRUG),
          // The handler ends there: the file does, or the next line is indented no further.
          new RegExp(String.raw`(?![^])|^(?!\k<indent>[ \t])(?=[ \t]{0,80}\S)`),
        ),
        /\bsuppress\((?:(?:Base)?Exception|AssertionError)\b/,
      ),
    },
    // An abstract method is no stub.
    {
      rule: 'stub',
      code: /\braise NotImplementedError\b(?<!@(?:abc\.)?abstractmethod\n[^@]{0,400})/,
    },
  ],
  definition: /^(?:(?:async )?def |class )(\w+)|^(\w+)(?:: [^\n=]{1,80})? = /,
  exported: /^/,
  imports: /^from (?!__future__)[\w.]+ import (\([^()]{0,2000}\)|.+)|^import (.+)/,
  reexports: /__init__\.py$|conftest\.py$|compat\.py$|\.pyi$|\b(\w+) as \1\b/,
};
