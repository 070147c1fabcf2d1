// AES-256-GCM. The storage key is authenticated too, so one run's baggage cannot stand for another's.
import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import type { Baggage } from './baggage';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

export function seal(baggage: Baggage, secretKey: string, label: string): Buffer {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, keyFrom(secretKey), nonce).setAAD(Buffer.from(label));
  const body = Buffer.concat([cipher.update(JSON.stringify(baggage)), cipher.final()]);
  return Buffer.concat([nonce, cipher.getAuthTag(), body]);
}

/** Null if the key is another, or the bytes were changed. */
export function unseal(sealed: Buffer, secretKey: string, label: string): Baggage | null {
  const bodyAt = NONCE_BYTES + TAG_BYTES;
  try {
    const nonce = sealed.subarray(0, NONCE_BYTES);
    const cipher = createDecipheriv(CIPHER, keyFrom(secretKey), nonce, { authTagLength: TAG_BYTES })
      .setAAD(Buffer.from(label))
      .setAuthTag(sealed.subarray(NONCE_BYTES, bodyAt));
    const clear = Buffer.concat([cipher.update(sealed.subarray(bodyAt)), cipher.final()]);
    return JSON.parse(clear.toString()) as Baggage;
  } catch {
    return null;
  }
}

function keyFrom(secretKey: string): Buffer {
  return Buffer.from(hkdfSync('sha256', secretKey, '', 'echelon baggage', 32));
}
