import fc from 'fast-check';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describeOutputs } from '../../describe/output-text';
import { parseOutputs, textOf } from '../../notebook/output';
import { rememberKernelSecrets } from '../known-secrets';
import { maskSecrets } from '../secrets';
import { newStandIn, restoreHidden } from '../stand-ins';

// Made up, and put together here so that no scanner takes them for leaks.
const FILLER = 'a1B2c3D4e5'.repeat(7);
const made = (prefix, length) => prefix + FILLER.slice(0, length);
const HEX = '0f3a9c71'.repeat(4);
const PEM = ['-----BEGIN RSA PRIVATE', 'KEY-----'].join(' ');

const SECRETS = [
  ['client = Client("@")', made('sk-proj-', 40)],
  ['@', made('ghp_', 36)],
  ['key: @', made('AIza', 35)],
  ['id,@,x', `AKIA${'A1B2'.repeat(4)}`],
  ['@', `${made('eyJ', 12)}.${made('eyJ', 30)}.${made('', 20)}`],
  ['{"Authorization": "Bearer @"}', made('', 30)],
  ['password = "@"', 'correct horse'],
  ["connect(user='ann', db_password='@')", 'tiger'],
  ['os.environ["DB_PASSWORD"] = "@"', "s3cr'et"],
  ['{"client_secret": "@"}', 'hunter2'],
  ['api_key: str = "@"', made('', 32)],
  ['token <- "@"', made('', 16)],
  ['export API_KEY=@\nX=1', made('', 20)],
  ['  password: @', 'hunter22'],
  ['[client]\nuser = ann\npassword = @\nhost = db', 'swordfish'],
  ['password    =    @ ; mine', 'Xy(7)z&Q;w'],
  ['config.ini:3: password = @', 'Winter2024!'],
  ['db.password=@', '73194288'],
  ['      pass: @', 'k3Jd9xQ2mZ7pL0vB4nR8'],
  ['aws_secret_access_key = @', 'wJalr/K7MDENG+bPxRfiCYzq81'],
  ['PASS="@"', 'tiger'],
  ['dbpass = "@"', 'tiger'],
  ["export SMTP_PASS='@'", 'open sesame'],
  ['OPENAI_KEY="@"', HEX],
  ['subscriptionKey = "@"', `1${HEX}`],
  ["environ({'HOME': '/h', 'AZURE_OPENAI_KEY': '@', 'A': 'b'})", `2${HEX}`],
  ['AZURE_OPENAI_KEY @', `3${HEX}`],
  ['os.getenv("DB_PASSWORD", "@")', 'tiger'],
  ['"password = \\"@\\"\\n",', 'tiger'],
  ['requests.get(url, auth=("bob", "@"))', 'tiger'],
  ["HTTPBasicAuth(user, '@')", 'open sesame'],
  ['mysql://ann:@@db:3306/x', 'ab/cd+e=='],
  ['https://ann:@@example.org/x', 'ab/cd#1'],
  ['url = https://@@github.com/a/b.git', `4${HEX}`],
  ['db.example.org:5432:sales:ann:@', 'tiger'],
  ['machine example.org\n  login ann\n  password @', 'tiger'],
  ['mysql -u ann -p@ sales', 'tiger'],
  ['psql --password @ -h db', 'tiger99'],
  ['curl -u ann:@ example.org', 'tiger'],
  ['Server=db;Uid=ann;Pwd=@;Port=1', 'Tr0ub4dor'],
  ['https://example.org/v1?q=1&key=@&b=2', made('', 24)],
  ['postgresql://ann:@@db.example.org:5432/x', 'p@ss:w0rd'],
  [`${PEM}\n@\n-----END`, made('', 64)],
  [`"${PEM}\\n@\\n-----END"`, made('', 64)]
];

const HARMLESS = [
  'password = getpass("Password: ")',
  'password = input("Enter your password: ") + "x"',
  'connect(password=password, token=args.token, api_key=API_KEY)',
  'f(\n  password=config.db2.password\n)',
  'password = os.environ["DB_PASSWORD"]',
  'api_key = "YOUR_API_KEY"',
  'api_key = "<paste it here>"',
  'url = f"postgresql://{user}:{password}@{host}"',
  'dsn = "mysql://user:password@host"',
  'http://localhost:8888/lab/tree/a@b',
  'pad_token = "<pad>"; token = "unbelievable"',
  'if password == "": pass',
  'pwd = "/home/ann"',
  'password: str\npassword: float64',
  'df.astype({"password": "string"})',
  'sort(key="2024-01-01-revenue")',
  'pct_pass: 0.853421\nn_pass = 120345\ncost_per_token: 1.2345678e-05',
  'df.agg({"yards_pass": "mean", "password": "nunique", "user_pass": "count"})',
  'df.rename(columns={"pct_pass": "pass_rate_2023", "token": "word_in_2019_corpus"})',
  'colours = {"pass": "#2ca02c", "PASS": "green", "FAIL": "red"}',
  'PASS = "PASSED"\nFIRST_PASS = 0.25\nbypass = "highway101north"',
  'PRIMARY_KEY = "customer_id_2024"\nSORT_KEY = "created_at_utc"',
  's3.get_object(Bucket=b, Key="exports/2024/a1b2c3d4e5f6a7b8.parquet")',
  'password_column = "pw_hash"\nsecret_name = "prod/db2/main"',
  'entered = input()\npassword = entered\npwd = db_password\nsecret = cfg["a"]',
  'password = keyring.get_password(\n  "a", "b")\npassword <- config$db',
  'token = tokens[i+1]\nkey = row.customer_id2\nn_tokens = 1234567',
  'def login(user: str, password: SecretStr) -> None:',
  '2024:01:15:12:30 and chr1:12345:A:G:rs1',
  'Secretary: Washington1789',
  'max_tokens=100000',
  'class="sk-estimator-doc-link sk-container-id-1-toggleable"',
  'commit 3f786850e387550fdab836ed7e6dc881de23001b',
  'task-1234567890abcdefghijklmnop'
];

describe('secrets', () => {
  it.each(SECRETS)('are masked in %s', (template, secret) => {
    const masked = maskSecrets(template.replace('@', secret));
    expect(masked.replace(/\[secret \w+\]/, '@')).toBe(template);
  });

  it.each(HARMLESS)('are not seen in %s', text => {
    expect(maskSecrets(text)).toBe(text);
  });

  it('are known again without their name, unless they are plain words', () => {
    maskSecrets('password = "Zq81xv7Lm"\npwd = "walrus"');
    expect(maskSecrets('Zq81xv7Lm, walrus')).toMatch(
      /^\[secret \w+\], walrus$/
    );
  });

  it("are recognised by a kernel's outline of them", () => {
    // The kernel's tests expect the same outline.
    const secrets = [{ start: 'op', length: 13, checksum: 11818979057805 }];
    rememberKernelSecrets(secrets);
    expect(maskSecrets('open-sesame😀! open-sesame😀?')).toMatch(
      /^\[secret \w+\] open-sesame😀\?$/
    );
  });

  it('come back each to its own place, however an edit orders them', () => {
    const lines = ['a_password = "first1"', 'b_password = "second2"'];
    const edit = lines.map(maskSecrets).reverse().join('\n');
    expect(restoreHidden(edit, lines.join('\n'))).toBe(
      lines.toReversed().join('\n')
    );
    expect(newStandIn(restoreHidden(edit, lines[0]))).toBeDefined();
  });

  it('are restored exactly, and leave the lines in place, in any text', () => {
    const piece = fc.oneof(
      fc.constantFrom(...SECRETS.map(([text, it]) => text.replace('@', it))),
      fc.constantFrom(...HARMLESS, '\n', '"', 'password=', 'token: "'),
      fc.string()
    );
    const check = pieces => {
      const text = pieces.join('');
      const masked = maskSecrets(text);
      expect(restoreHidden(masked, text)).toBe(text);
      expect(masked.split('\n')).toHaveLength(text.split('\n').length);
    };
    fc.assert(fc.property(fc.array(piece), check), { seed: 6, numRuns: 1000 });
  });
});

const CORPUS = process.env.SIDECELL_CORPUS;

const PYTHON = join(__dirname, '../../../.venv/bin/python');
const PRINT_TABLES = `
import sys, pandas as pd
for path in sys.argv[1:]:
    sheets = pd.read_excel(path, None) if path.endswith("x") else {0: pd.read_parquet(path)}
    for table in sheets.values():
        print(table.to_csv(), table.head(50).to_dict("records"))
`;

/** Each text of a file that could reach the model. */
function textsIn(path) {
  const bytes = readFileSync(path);
  const text = (path.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString();
  const cells = path.endsWith('.ipynb') ? JSON.parse(text).cells : [];
  return [
    text,
    ...cells.flatMap(cell => [
      textOf(cell.source),
      describeOutputs(parseOutputs(cell.outputs ?? [])).text
    ])
  ];
}

(CORPUS ? it : it.skip)('masks nothing in real notebooks and tables', () => {
  const files = pattern =>
    readdirSync(CORPUS, { recursive: true })
      .filter(name => pattern.test(name))
      .map(name => join(CORPUS, name));
  const paths = files(/\.(ipynb|[ct]sv|jsonl?|gz)$/);
  const binary = files(/\.(xlsx|parquet)$/);
  expect([paths.length > 40, binary.length > 3]).toEqual([true, true]);
  const tables = execFileSync(PYTHON, ['-c', PRINT_TABLES, ...binary], {
    encoding: 'utf8',
    maxBuffer: 2 ** 26
  });
  const masks = [...paths.flatMap(textsIn), tables].flatMap(
    text => maskSecrets(text).match(/.{0,40}\[secret \w+\]/g) ?? []
  );
  expect(masks).toEqual([]);
});
