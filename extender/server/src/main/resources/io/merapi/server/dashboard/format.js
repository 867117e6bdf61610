const decimal = new Intl.NumberFormat('en', { maximumFractionDigits: 2 });
const byteUnits = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB'];

/** Puts rack-2 before rack-10. */
export const compareNames = new Intl.Collator('en', { numeric: true }).compare;

/** @param {number} value */
export const number = (value) => decimal.format(value);

/** @param {number} fraction */
export const percent = (fraction) => `${number(Math.round(fraction * 100))}%`;

/**
 * @param {number} value
 * @param {string} noun
 */
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;

/** @param {number} value */
export function bytes(value) {
  if (value < 1) return '0';
  const power = Math.min(Math.floor(Math.log2(value) / 10), byteUnits.length - 1);
  return `${number(Number((value / 1024 ** power).toPrecision(3)))} ${byteUnits[power]}`;
}

/** @param {number} value */
export const mebibytes = (value) => bytes(value * 1024 ** 2);

/** @param {number} milliseconds */
export function duration(milliseconds) {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (seconds < 60) return `${seconds} s`;
  if (minutes < 60) return `${minutes} min`;
  if (hours < 24) return `${hours} h ${minutes % 60} min`;
  return `${Math.floor(hours / 24)} d ${hours % 24} h`;
}

/**
 * @param {(string | false)[]} parts Those that are empty or false are left out.
 */
export const joined = (parts, separator = ' · ') => parts.filter(Boolean).join(separator);
