// Reads, searches and prints numbers.

/** From base64 of doubles. */
function doubles(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; ++i) bytes[i] = letters.charCodeAt(i);
  return new Float64Array(bytes.buffer);
}

function format(value, digits = 6) {
  if (!Number.isFinite(value)) return "–";
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  return size !== 0 && (size < 1e-3 || size >= 1e7) ? rounded.toExponential().replace("e+", "e") : String(rounded);
}

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** How many of the ascending items, seen through `key`, are at or below `value`. */
function countUpTo(items, value, key = (item) => item) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (key(items[middle]) <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

function nearestIndex(times, time) {
  const after = countUpTo(times, time);
  return after === times.length || (after > 0 && time - times[after - 1] <= times[after] - time) ? after - 1 : after;
}

/** The least and the greatest of the finite values in some lists. */
function extent(lists) {
  let [least, most] = [Infinity, -Infinity];
  for (const values of lists) {
    for (const value of values) {
      if (Number.isFinite(value)) [least, most] = [Math.min(least, value), Math.max(most, value)];
    }
  }
  return least <= most ? [least, most] : [0, 1];
}
