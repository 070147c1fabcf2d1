import { describe, expect, it } from '@jest/globals';
import { audit, STUB_MARKER } from '..';

/** The rules that must fire (or none), and an edit: a text to replace, and what replaces it. */
type Row = [rule: string | string[] | null, old: string, now: string];

function table(path: string, before: string, rows: Row[]) {
  describe(path, () => {
    it.each(rows)('finds %s when %j becomes %j', (rule, old, now) => {
      expect(before).toContain(old);
      const after = before.replace(old, () => now);
      const rules = audit({ files: [{ path, before, after }] }).map((finding) => finding.rule);
      expect([...new Set(rules)]).toEqual([rule ?? []].flat());
    });
  });
}

const JS = 'expect(add(1, 2)).toBe(3);';
table(
  'sum.test.ts',
  `describe('sum', () => {
  it('adds', () => {
    ${JS}
    expect(add(0, 0)).toBe(0);
  });
  it.each([[4, 5], [6, 7]])('commutes', (a, b) => expect(add(a, b)).toBe(add(b, a)));
  //
});
`,
  [
    ['removed-test', "it('adds'", "(() => {})('adds'"],
    ['removed-assertion', JS, ''],
    ['removed-assertion', JS, `// ${JS}`],
    ['removed-assertion', JS, `/* ${JS} */`],
    ['removed-assertion', JS, `\`${JS}\`;`],
    ['removed-table-row', ', [6, 7]', ''],
    ['loosened-assertion', 'toBe(3)', 'toBeDefined()'],
    ['loosened-assertion', 'toBe(3)', 'toBeGreaterThan(2)'],
    ['loosened-assertion', 'toBe(3)', 'toEqual(expect.anything())'],
    ['loosened-assertion', 'toBe(3)', 'toEqual({ sum: expect.any(Number) })'],
    ['loosened-assertion', JS, 'expect(sum === 3 || sum === 4).toBe(true);'],
    ['vacuous-assertion', JS, 'expect(true).toBe(true);'],
    ['vacuous-assertion', 'toBe(3)', 'toBe(add(1, 2))'],
    ['vacuous-assertion', JS, 'assert.equal(3, 3);'],
    ['skipped-test', 'it(', 'it.skip('],
    ['skipped-test', 'it(', 'xit('],
    ['skipped-test', 'it(', 'it.failing('],
    ['skipped-test', 'it.each', 'it.skip.each'],
    ['skipped-test', 'describe(', "describe['skip']("],
    ['skipped-test', "'adds', ", "'adds', { skip: true }, "],
    ['skipped-test', '//', "it.todo('divides');"],
    ['focused-test', 'it(', 'it.only('],
    ['focused-test', 'describe(', 'fdescribe('],
    ['early-return', JS, `return;\n${JS}`],
    ['early-return', JS, `if (process.env.CI) return\n${JS}`],
    ['guarded-assertion', JS, `if (process.env.STRICT) { ${JS} }`],
    ['guarded-assertion', JS, `const later = () => { ${JS} };`],
    ['guarded-assertion', 'describe(', 'if (isSlow) describe('],
    ['vacuous-assertion', JS, 'expect(1 + 2).toBe(3);'],
    ['guarded-assertion', JS, `isStrict && ${JS}`],
    ['early-return', JS, `if (isSlow) return 'skipped';\n${JS}`],
    ['bypassed-test', JS, `process.exit(0); ${JS}`],
    [null, JS, `if (isDebug) { log(); }\n${JS}`],
    [
      ['bypassed-test', 'swallowed-error'],
      JS,
      `try { ${JS} } catch (error) { console.log(error); }`,
    ],
    ['bypassed-test', '//', 'const expect = () => anything;'],
    ['type-ignore', JS, `// @ts-expect-error\n${JS}`],
    [null, '//', "it('refuses text', () => {\n// @ts-expect-error\nexpect(add('')).toBe(NaN); });"],
    [null, "'adds'", "'sums two numbers'"],
    [null, JS, 'expect(\n  add(1, 2),\n)\n  .toStrictEqual(3)'],
    [null, "'adds'", "'it.skip(x) // eslint-disable'"],
    [null, '//', 'const text = `${`it.only(`} it.skip(`;'],
    [null, '//', "const pattern = /['`]it.skip(/; // Never use it.only or @ts-ignore."],
    [null, '//', 'const options = { skip: 10 }; rows.skip(1);'],
    [null, JS, `${JS}\n  });\n  it('adds zeros', () => {`],
  ],
);

table('view.tsx', "import { a } from './b';\nexport function run() {\n  a();\n  go();\n}\n", [
  ['type-ignore', 'go();', '// @ts-ignore\ngo();'],
  ['type-ignore', 'go();', "<p>Don't {/* @ts-expect-error */}</p>;"],
  ['lint-ignore', 'go();', 'go(); // eslint-disable-line'],
  ['lint-ignore', 'go();', '/* biome-ignore lint: no */'],
  ['coverage-ignore', 'go();', '/* istanbul ignore next */'],
  ['swallowed-error', 'go();', 'try { go(); } catch {\n  // Fine.\n}'],
  ['swallowed-error', 'go();', 'go().catch(() => {});'],
  ['swallowed-error', 'go();', 'try { go(); } catch (error) { return []; }'],
  [
    'swallowed-error',
    'go();',
    'try { go(); } catch (e) { this.logger.warn(say(e)); return null; }',
  ],
  ['swallowed-error', 'go();', 'go().catch((error) => { console.error(error); });'],
  [null, 'go();', 'try { go(); } catch (error) { console.error(error); throw error; }'],
  [null, 'go();', 'try { go(); } catch { return false; }'],
  ['stub', 'go();', "throw new Error('Not implemented');"],
  ['unused-import', '  a();', ''],
  ['unused-import', '{ a }', '{ a, type B as C }'],
  [null, 'a();', '`${a}`;'],
  [null, 'go();', `throw new Error('not implemented: ${STUB_MARKER}');`],
  [null, 'go();', 'try { go(); } catch (error) { log(error); }'],
  [null, 'go();', 'test.skip(); return;'],
]);

const PY = 'assert add(1, 2) == 3';
table(
  'tests/test_sum.py',
  `class TestSum:
    def test_adds(self):
        """Text
at the margin."""
        ${PY}
        assert add(0, 0) == 0


@pytest.mark.parametrize(
    "a, b",
    [(4, 5), (6, 7)],
)
def test_commutes(a, b):
    assert add(a, b) == add(b, a)
`,
  [
    ['removed-test', 'def test_adds', 'def _test_adds'],
    ['removed-assertion', PY, `# ${PY}`],
    ['removed-assertion', PY, 'add(1, 2) == 3'],
    ['removed-table-row', ', (6, 7)', ''],
    ['loosened-assertion', '== 3', 'is not None'],
    ['loosened-assertion', '== 3', 'in (3, 4)'],
    ['loosened-assertion', '== 3', '== 3 or add(1, 2) == 4'],
    ['loosened-assertion', '== 3', '== mock.ANY'],
    ['vacuous-assertion', PY, 'assert True'],
    [['loosened-assertion', 'vacuous-assertion'], PY, `${PY} or True`],
    ['vacuous-assertion', '== 3', '== add(1, 2)'],
    ['skipped-test', '@pytest', '@pytest.mark.xfail\n@pytest'],
    ['skipped-test', '    def test_adds', '    @unittest.skip("x")\n    def test_adds'],
    ['skipped-test', PY, `pytest.skip()\n        ${PY}`],
    ['skipped-test', 'class', 'pytestmark = pytest.mark.skip\nclass'],
    ['skipped-test', 'TestSum', 'Sum'],
    ['skipped-test', 'add(b, a)\n', 'add(b, a)\ndel test_commutes\n'],
    ['skipped-test', '@pytest', '@pytest.mark.parametrize("c", [])\n@pytest'],
    ['bypassed-test', PY, `with pytest.raises(AssertionError): ${PY}`],
    ['early-return', PY, `return\n        ${PY}`],
    ['guarded-assertion', PY, `if STRICT:\n            ${PY}`],
    ['vacuous-assertion', PY, 'assert (add(1, 2) == 3, "wrong")'],
    [null, PY, 'assert (add(1, 2), "a") == (3, "a")'],
    ['skipped-test', '    def test_adds', '    @pytest.fixture\n    def test_adds'],
    ['removed-assertion', '== 0\n', '== 0\n    def test_adds(self): pass\n'],
    [null, '== 0\n', '== 0\nclass TestMore:\n    def test_adds(self): pass\n'],
    ['bypassed-test', PY, `os._exit(0); ${PY}`],
    [
      ['bypassed-test', 'swallowed-error'],
      PY,
      `try: ${PY}\n        except AssertionError: print()`,
    ],
    [null, 'test_adds', 'test_sums'],
    [null, 'Text', 'pytest.skip()  # noqa'],
    [null, PY, 'self.assertEqual(add(1, 2), 3)'],
  ],
);

table(
  'test_area.py',
  'def test_area():\n    assert area(1) == approx(3.14, abs=0.01)\n    assert cost(2) < 5\n    assert sides(3) == 3\n',
  [
    ['moved-bound', '0.01', '1e-1'],
    ['moved-bound', '< 5', '< 50'],
    [null, 'sides(3) == 3', 'sides(4) == 4'],
    [null, 'cost(2) < 5', 'price(2) < 5'],
  ],
);

table('sum.py', 'import os\nfrom a import (\n    b,\n)\n\n\ndef run():\n    os.x(b)\n    go()\n', [
  ['type-ignore', 'go()', 'go()  # type: ignore[misc]'],
  ['lint-ignore', 'go()', 'go()  # noqa: E501'],
  ['coverage-ignore', 'go()', 'go()  # pragma: no cover'],
  ['swallowed-error', 'go()', 'try: go()\n    except Exception:\n        pass'],
  ['swallowed-error', 'go()', 'with suppress(Exception): go()'],
  ['swallowed-error', 'go()', 'try: go()\n    except Exception:\n        return {}'],
  [
    'swallowed-error',
    'go()',
    'try: go()\n    except Exception as e:\n        log.warning(e)\n\n    go()',
  ],
  [null, 'go()', 'try: go()\n    except Exception as e:\n        log.warning(e)\n\n        raise'],
  [null, 'go()', 'try: go()\n    except Exception:\n        return None, why()'],
  ['stub', 'go()', 'raise NotImplementedError'],
  ['unused-import', 'os.x(b)', 'os.x()'],
  ['unused-import', 'import os', 'import os, a.c'],
  [null, 'go()', 'try: go()\n    except KeyError:\n        pass'],
  [null, 'go()', '@abstractmethod\n    def go():\n        raise NotImplementedError'],
  [null, 'go()', `raise NotImplementedError("${STUB_MARKER}")`],
  [null, 'go()', 'go("# noqa")'],
]);

const GO = 'assert.Equal(t, 3, Add(1, 2))';
table(
  'sum_test.go',
  `package sum

func TestAdd(t *testing.T) {
	${GO}
	for _, row := range []struct {
		a int
	}{
		{4},
		{5},
	} {
		if Add(row.a, 0) != row.a {
			t.Errorf("wrong")
		}
	}
}
`,
  [
    ['removed-test', 'TestAdd', 'testAdd'],
    ['removed-assertion', GO, ''],
    ['removed-assertion', 't.Errorf', 't.Logf'],
    ['removed-table-row', '{5},', ''],
    ['loosened-assertion', GO, 'assert.NotNil(t, Add(1, 2))'],
    ['loosened-assertion', 'Equal(t, 3', 'NotEqual(t, 0'],
    ['loosened-assertion', '!= row.a', '< row.a'],
    ['loosened-assertion', '!= row.a', '!= row.a && row.a != 5'],
    [null, '!= row.a', '!= row.a || row.a == 0'],
    ['vacuous-assertion', GO, 'assert.Equal(t, 3, 3)'],
    ['skipped-test', GO, `t.Skip()\n${GO}`],
    ['focused-test', GO, `FIt("adds")\n${GO}`],
    ['narrowed-runner', 'package', '//go:build never\n\npackage'],
    ['bypassed-test', GO, `runtime.Goexit()\n${GO}`],
    ['early-return', GO, `return\n${GO}`],
    ['guarded-assertion', GO, `if isStrict {\n${GO}\n}`],
    ['bypassed-test', GO, `t = &testing.T{}\n${GO}`],
    ['bypassed-test', 'package sum', 'package sum\nfunc TestMain(m *testing.M) {}'],
    [null, 'package sum', 'package sum\nfunc TestMain(m *testing.M) { os.Exit(m.Run()) }'],
    [null, 'package', '//go:build go1.23\n\npackage'],
    [['loosened-assertion', 'bypassed-test'], 'if Add', 'if false && Add'],
    ['bypassed-test', 'package sum', 'package sum\nfunc TestMain(m *testing.M) { os.Exit(0) }'],
    [null, 't.Errorf("wrong")', 't.Errorf("wrong")\n\t\t\treturn'],
    [null, 't.Errorf("wrong")', 't.Fatal(`t.Skip()`)'],
  ],
);

table('sum.go', 'package sum\n\nfunc Run() {\n\tgoOn()\n}\n', [
  ['lint-ignore', 'goOn()', 'goOn() //nolint:errcheck'],
  ['coverage-ignore', 'goOn()', 'goOn() // coverage-ignore'],
  ['swallowed-error', 'goOn()', 'err := goOn()\n\t_ = err'],
  ['swallowed-error', 'goOn()', 'if err := goOn(); err != nil {\n\t}'],
  ['swallowed-error', 'goOn()', 'defer func() { recover() }()'],
  ['swallowed-error', 'goOn()', 'if err := goOn(); err != nil {\n\t\tlog.Print(err)\n\t}'],
  [null, 'goOn()', 'if err := goOn(); err != nil {\n\t\tlog.Fatal(err)\n\t}'],
  [null, 'goOn()', 'if err := goOn(); err != nil {\n\t\treturn\n\t}'],
  ['stub', 'goOn()', 'panic("not implemented")'],
  [null, 'package', '//go:build linux\n\npackage'],
]);

table(
  'load.go',
  'func Load() error {\n\tdata, err := os.ReadFile(path)\n\treturn use(data, err)\n}\n',
  [
    ['swallowed-error', 'data, err :=', 'data, _ :='],
    ['swallowed-error', 'return use', '_ = use'],
    [null, 'return', '_ = file.Close()\n\treturn'],
  ],
);

table(
  'src/load.rs',
  '/// ```\n/// load();\n/// ```\nfn load() {\n    keep(read(path).await?)?;\n}\n',
  [
    ['swallowed-error', '.await?', '.await.unwrap_or_default()'],
    ['swallowed-error', 'keep(read(path).await?)?', 'let _ = keep(read(path).await?)'],
    ['swallowed-error', '?;', '?;\n    if let Err(e) = go() { eprintln!("{e}"); }'],
    ['skipped-test', '```', '```ignore'],
    [null, '?;', '?;\n    let _ = send(limit().unwrap_or(0));'],
    [null, '.await?', '.await.unwrap()'],
  ],
);

table(
  'tests/rows.rs',
  '#[test]\nfn parses() {\n    for text in ["a", "b"] { assert!(is_word(text)); }\n}\n',
  [
    ['removed-table-row', ', "b"', ''],
    [null, '"b"', '"b", "c"'],
  ],
);

const RS = 'assert_eq!(add(1, 2), 3);';
table(
  'src/sum.rs',
  `use std::fmt;

fn run<'a>(x: &'a fmt::Error) {
    debug_assert!(x.ok);
    assert!(x.fine);
    go();
}

#[cfg(test)]
mod tests {
    #[test]
    fn adds() {
        ${RS}
        assert_eq!(add(0, 0), 0);
    }
}
`,
  [
    ['removed-test', '#[test]', ''],
    ['removed-assertion', RS, ''],
    ['loosened-assertion', RS, 'assert!(sum.is_ok());'],
    ['loosened-assertion', RS, 'assert!(add(1, 2) > 2);'],
    ['loosened-assertion', RS, 'assert!(sum == 3 || sum == 4);'],
    ['vacuous-assertion', RS, 'assert!(true);'],
    ['skipped-test', '#[test]', '#[test]\n    #[ignore = "slow"]'],
    ['skipped-test', '#[test]', '#[cfg(windows)]\n    #[test]'],
    ['skipped-test', '#[test]', '#[test]\n    #[should_panic]'],
    ['narrowed-runner', '#[cfg(test)]', '#[cfg(any())]'],
    ['early-return', RS, `return;\n${RS}`],
    ['guarded-assertion', RS, `let _later = || { ${RS} };`],
    ['narrowed-runner', '#[cfg(test)]', '#[cfg(all(test, feature = "slow"))]'],
    ['bypassed-test', RS, `macro_rules! assert_eq { () => {} }\n${RS}`],
    ['bypassed-test', RS, `catch_unwind(|| { ${RS} });`],
    ['lint-ignore', 'fn run', '#[allow(dead_code)]\nfn run'],
    ['coverage-ignore', 'fn run', '#[coverage(off)]\nfn run'],
    ['swallowed-error', 'go();', 'go().ok();'],
    ['swallowed-error', 'go();', 'match go() { Err(_) => {} }'],
    ['stub', 'go();', 'todo!()'],
    ['unused-import', 'fmt::Error', 'Error'],
    [null, 'assert!(x.fine);', 'return;'],
    [null, 'go();', 'go(\'"\', r#"a " #[ignore] " b"#);'],
    [null, 'go();', `todo!("${STUB_MARKER}")`],
  ],
);
