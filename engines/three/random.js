// The baker's random numbers (the SplitMix64 finaliser, once a key), so that a plant stands where the viewer has it.
// A hash is its [high, low] halves, since BigInt is too slow for a meadow.

let [high, low] = [0, 0];

function add(otherHigh, otherLow) {
    const sum = (low >>> 0) + (otherLow >>> 0);
    high = (high + otherHigh + (sum > 0xffffffff ? 1 : 0)) | 0;
    low = sum | 0;
}

function foldDown(bits) {
    low ^= (low >>> bits) | (high << (32 - bits));
    high ^= high >>> bits;
}

function multiply(otherHigh, otherLow) {
    const lower = Math.floor(((low & 0xffff) * otherLow) / 0x10000);
    const carry = Math.floor(((low >>> 16) * otherLow + lower) / 0x10000);
    high = (Math.imul(high, otherLow) + Math.imul(low, otherHigh) + carry) | 0;
    low = Math.imul(low, otherLow);
}

function mix(keys) {
    high = low = 0;
    for (const key of keys) {
        typeof key === "number" ? add(key >> 31, key) : add(key[0], key[1]);
        add(0x9e3779b9, 0x7f4a7c15);
        foldDown(30);
        multiply(0xbf58476d, 0x1ce4e5b9);
        foldDown(27);
        multiply(0x94d049bb, 0x133111eb);
        foldDown(31);
    }
}

/** Each key is a whole number of 32 bits, or a hash. */
export function hashOf(...keys) {
    mix(keys);
    return [high, low];
}

/** From 0 to 1. */
export function random(...keys) {
    mix(keys);
    return (high >>> 8) / 2 ** 24;
}
