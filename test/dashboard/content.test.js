/** @import { Locator } from 'playwright-core' */
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { node, queue, smallCluster } from './clusters.js';
import { open, row, rowNames, shows } from './fixture.js';
import { folder } from './mock-server.js';

/**
 * The left edge and the width of each, in percent.
 * @param {Locator} pieces
 */
const places = (pieces) => pieces.evaluateAll((all) =>
  all.map(({ style }) => [style.left, style.width].filter(Boolean).map((length) => Math.round(parseFloat(length)))));

test('queues show their use against their due and their limit', async (t) => {
  const { page } = await open(t);
  assert.deepEqual(await rowNames(page, '#queues'), ['root', 'production', 'serving', 'training', 'research']);
  const training = row(page, 'training');
  assert.equal(await training.getAttribute('aria-label'),
    'training, weight 1, uses 38 nvidia.com/gpu, deserves 28, limit 48, asks for 54, share 136%, 2 running, 1 waiting');
  assert.deepEqual(await places(training.locator('.meter > i')), [[0, 58], [58, 21], [58], [100]]);
  await page.getByLabel('Resource').selectOption('memory');
  assert.match(await training.innerText(), /1\.78 TiB/);
});

test('whole GPUs, shares and slices are drawn in their places, and named in the details', async (t) => {
  const { page } = await open(t);
  await shows(page, '#summary', /61 of 88.*1 out of service · 3 reserved.*8 in MIG mode · 1 sick/);
  const cells = row(page, 'rack-c-1').locator('.cell');
  assert.equal(await cells.count(), 8);
  assert.deepEqual(await places(cells.nth(4).locator('.part')), [[0, 25], [25, 25], [50, 25]]);
  assert.deepEqual(await places(row(page, 'rack-c-2').locator('.cell').nth(1).locator('.part')),
    [[13, 13], [50, 50]]);
  assert.match(await row(page, 'rack-b-3').innerText(), /out of service/);
  assert.match(await row(page, 'rack-b-2').innerText(), /reserved/);

  await row(page, 'rack-c-1').click();
  await shows(page, '#details',
    /demo\/ranker.*2 GPUs.*GPU-2ecce8ac.*demo\/inference20 GiB · 30%.*unthrottled.*Sick: Xid 79/);
  await row(page, 'rack-c-2').click();
  await shows(page, '#details', /demo\/inference1g\.10gb · slice 0demo\/embeddings3g\.40gb · slices 4–7/);
});

test('a job keeps its colour when its index changes', async (t) => {
  const { page, server, refresh } = await open(t);
  /** @param {string} name */
  const colour = (name) =>
    row(page, name).locator('.part').first().evaluate((part) => getComputedStyle(part).backgroundColor);
  const [pretrain, vision] = [await colour('rack-a-0'), await colour('rack-b-0')];
  assert.notEqual(pretrain, vision);
  server.overview.jobs.unshift(...server.overview.jobs.splice(1, 1));
  await refresh();
  assert.deepEqual([await colour('rack-a-0'), await colour('rack-b-0')], [vision, pretrain]);
});

test('filters find nodes by job, and waiting jobs by reason', async (t) => {
  const { page } = await open(t);
  await page.getByRole('button', { name: 'Collapse all' }).click();
  const filter = page.getByLabel('Filter by node or job');
  await filter.fill('Inference');
  assert.deepEqual(await rowNames(page, '#fabric'), ['spine', 'rack-c', 'rack-c-1', 'rack-c-2']);
  await filter.fill('(');
  await shows(page, '#fabric .notice', /No node matches/);
  await filter.fill('');
  assert.deepEqual(await rowNames(page, '#fabric'), ['spine']);

  await filter.fill('rack-b-1');
  await row(page, 'rack-b-1').click();
  await filter.fill('');
  assert.equal(await row(page, 'rack-b-1').getAttribute('aria-selected'), 'true');
  assert.equal(await row(page, 'rack-a').getAttribute('aria-expanded'), 'false');

  await shows(page, '#waiting ol', /demo\/speechwaiting 12 min#1 in research.*should start in 25 minNo HyperNode/);
  await page.getByLabel('Filter by job, queue or reason').fill('its limit');
  assert.deepEqual(await page.locator('#waiting strong').allTextContents(), ['demo/sweep']);
});

test('hidden kinds are told apart from an empty cluster', async (t) => {
  const { page, server, refresh } = await open(t);
  server.overview = { ...smallCluster(), hidden: ['hypernodes'], hyperNodes: [] };
  await refresh();
  await shows(page, '#fabric .notice', /^You may not list HyperNodes/);
  assert.deepEqual((await rowNames(page, '#fabric')).slice(0, 2), ['All nodes', 'rack-a-0']);

  const empty = { ...smallCluster(), queues: [], hyperNodes: [], nodes: [], jobs: [], waiting: [] };
  server.overview = { ...empty, hidden: ['queues', 'nodes', 'hypernodes', 'podgroups'] };
  await refresh();
  await shows(page, '#queues .notice', /^You may not list queues/);
  await shows(page, '#fabric .notice', /^You may not list nodes/);
  await shows(page, '#waiting .notice', /^Only jobs in namespaces where you may/);
  await shows(page, '#summary', /hidden from you/);
  assert.doesNotMatch(await page.content(), /rack-a|pretrain|research/);

  server.overview = empty;
  await refresh();
  assert.deepEqual(await page.locator('.panel .notice').allTextContents(),
    ['There are no queues.', 'No job is waiting.', 'There are no nodes.']);
});

test('missing parents, cycles and odd counts of GPUs lose no row', async (t) => {
  const { page } = await open(t, {
    overview: {
      ...smallCluster(),
      queues: [queue('a', 'b', 0, 1), queue('b', 'a', 0, 1), queue('constructor', 'gone', 0, 1, { resources: [] })],
      hyperNodes: [{ name: '__proto__', tier: 1, parent: '__proto__' }],
      nodes: [
        node('__proto__', '__proto__', { gpus: 0 }),
        node('sliced', 'gone', { gpus: 1000, whole: [{ job: 99, gpus: 500 }] }),
      ],
    },
  });
  assert.deepEqual(await rowNames(page, '#queues'), ['b', 'a', 'constructor']);
  assert.deepEqual(await rowNames(page, '#fabric'), ['__proto__', '__proto__', 'Other nodes', 'sliced']);
  assert.deepEqual(await places(row(page, 'sliced').locator('.part')), [[0, 50]]);
  assert.doesNotMatch(await page.content(), /NaN|undefined|Infinity/);
});

test('names, reasons and errors that look like markup stay text', async (t) => {
  const markup = `"'><img src=x onerror=alert(1)><script>alert(2)</script>&amp;`;
  const unchanged = ['time', 'since', 'estimatedStart'];
  const overview = JSON.parse(JSON.stringify(smallCluster()), (key, value) =>
    (typeof value === 'string' && !unchanged.includes(key) ? value + markup : value));
  const { page, server } = await open(t, { overview });
  await page.getByRole('treeitem', { name: /^rack-c-1/ }).click();
  server.fault = { status: 503, text: markup };
  await page.clock.runFor(3000);
  await shows(page, '#problem', /img/);

  for (const selector of ['#user', '#problem', 'option', '#queue-tree', '#fabric-tree', '.reason', '#waiting strong',
    '#details h2', '#details code', '#details p.fault']) {
    assert.ok((await page.locator(selector).first().textContent())?.includes(markup), selector);
  }
  assert.equal(await page.locator('main img, #session img, body script, [onerror]').count(), 0);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

test('the folder holds only what the server serves, and nothing in it parses markup', () => {
  for (const name of readdirSync(folder)) {
    assert.match(name, /^[a-z-]+\.(html|css|js|svg)$/);
    const text = readFileSync(new URL(name, folder), 'utf8');
    assert.doesNotMatch(text, /(inner|outer|Adjacent|set)HTML|document\.write/, name);
  }
});
