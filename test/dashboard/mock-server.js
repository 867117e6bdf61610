/** @import { AddressInfo } from 'node:net' */
/** @import { IncomingMessage, ServerResponse } from 'node:http' */
/** @import { Overview } from './clusters.js' */
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname } from 'node:path';

export const folder = new URL('../../extender/server/src/main/resources/io/merapi/server/dashboard/', import.meta.url);
export const validToken = 'a.valid+token=';

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
  + "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const types = new Map([
  ['.html', 'text/html'], ['.css', 'text/css'], ['.js', 'text/javascript'], ['.svg', 'image/svg+xml'],
]);
// Under a prefix, an absolute address in the page finds nothing.
const prefix = '/some/prefix/';

/** Serves the dashboard on loopback as the extender does, with answers that a test chooses. */
export class MockServer {
  /** @type {{ status: number, text: string, type?: string } | 'hang' | 'drop' | null} */
  fault = null;
  url = '';
  #files = new Map(readdirSync(folder).map((name) => [name, readFileSync(new URL(name, folder))]));
  #server = createServer((request, response) => this.#serve(request, response));

  /** @param {Overview} overview */
  constructor(overview) {
    this.overview = overview;
  }

  async start() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${/** @type {AddressInfo} */ (this.#server.address()).port}${prefix}`;
    return this;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  /**
   * @param {IncomingMessage} request
   * @param {ServerResponse} response
   */
  #serve(request, response) {
    /** @type {(status: number, body: string | Buffer, type?: string) => void} */
    const send = (status, body, type = 'text/plain') => {
      response.writeHead(status, { 'Content-Type': `${type}; charset=utf-8`, 'Content-Security-Policy': policy });
      response.end(body);
    };
    const name = request.url?.startsWith(prefix) ? request.url.slice(prefix.length) || 'index.html' : '';
    const file = this.#files.get(name);
    if (file) send(200, file, types.get(extname(name)));
    else if (name !== 'api/v1/overview') send(404, 'Not found.\n');
    else if (request.headers['x-merapi-token'] !== validToken) send(401, 'The token is not valid.\n');
    else if (this.fault === null) send(200, JSON.stringify(this.overview), 'application/json');
    else if (this.fault === 'drop') request.socket.destroy();
    else if (this.fault !== 'hang') send(this.fault.status, this.fault.text, this.fault.type);
  }
}
